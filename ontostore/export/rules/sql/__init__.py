"""A taxonomy as one SELECT that adds each row's most specific concepts to a table."""

import csv
from collections.abc import Sequence
from contextlib import suppress

from sqlglot import ErrorLevel, UnsupportedError, exp

from ontostore.classify.forecast import Forecast
from ontostore.conditions.rules import ImpossibleRuleError, canonical
from ontostore.errors import InputError, option
from ontostore.export.rules import Home, homes_of
from ontostore.export.rules.sql.cells import Cells
from ontostore.export.rules.sql.dialects import Flavour, flavour_of
from ontostore.export.rules.sql.prediction import predicted
from ontostore.export.rules.sql.steps import Steps, all_of, case, joined
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.curated import Curated
from ontostore.text.names import distinct_names

_MOST_COMPARED = 300  # concepts, each with each


def select(curated: Curated[Hierarchy], forecast: Forecast | None, table: str, dialect: str) -> str:
    homes, model, flavour = homes_of(curated), curated.model, flavour_of(dialect)
    assert model.table
    steps = Steps(flavour)
    cells = Cells(model.table, model.recipe, (each for home in homes for each in home.rule), flavour, steps)
    tests = {
        home.id: all_of([*[cells.meets(home.rule)] * bool(home.rule), *map(cells.does_not_meet, home.below)])
        for home in homes
    }
    places = _places(homes)
    answers = {
        f"concept_{field}s": _list(
            [[(tests[each.id], getattr(each, field)) for each in own] for own in places], flavour
        )
        for field in ("id", "label")
    }
    answers |= {"prediction": predicted(forecast, cells, steps)} if forecast else {}
    query = steps.select(
        _table(table), dict(zip(distinct_names(answers, model.schema.names), answers.values(), strict=True))
    )
    try:
        text = query.sql(flavour.name, pretty=True, copy=False, max_text_width=110, unsupported_level=ErrorLevel.RAISE)
    except UnsupportedError as error:
        raise InputError(f"These rules cannot be written for {flavour.name}: {str(error).splitlines()[0]}") from None
    if flavour.written_in == "spark":  # Spark fills in ${name} before it reads a query, even within quotes.
        for name in (each.name for each in query.find_all(exp.Identifier) if "${" in each.name):
            raise InputError(f"Spark would take a part of the name {name!r} for a variable. Rename it.")
        return text.replace("${", r"$\{")
    return text


def _table(name: str) -> exp.Table:
    parts = next(csv.reader([name.replace("\n", " ")], delimiter="."), [])
    if not (0 < len(parts) <= 3 and all(parts)):
        raise InputError(
            f"The {option('table')} is a name such as products or shop.products. Put one with a dot in double quotes."
        )
    return exp.table_(**dict(zip(("table", "db", "catalog"), parts[::-1], strict=False)), quoted=True)  # type: ignore[arg-type]


def _places(homes: Sequence[Home]) -> list[list[Home]]:
    """For each place in a row's list, the concepts that may stand there. No row has two of them."""
    if len(homes) > _MOST_COMPARED:
        return [[each] for each in homes]
    places: list[list[Home]] = []
    for home in homes:
        shared = (place for place, own in enumerate(places, 1) if any(_may_share(home, each) for each in own))
        place = max(shared, default=0)
        places += [[]] * (place == len(places))
        places[place].append(home)
    return [own[::-1] for own in places]  # Most rows then pass few tests.


def _may_share(one: Home, other: Home) -> bool:
    with suppress(ImpossibleRuleError):
        canonical([*one.rule, *other.rule])
        return one.id not in other.above and other.id not in one.above
    return False


def _list(places: list[list[tuple[exp.Expr, str]]], flavour: Flavour) -> exp.Expr:
    """No label has a line break. Without arrays, the items have ` | ` between them, as in `classify -o`."""
    if len(places) == 1:
        only = case(*((test, exp.convert(text)) for test, text in places[0]))
        return exp.array(only, copy=False) if flavour.has_arrays else only
    mark = "\n" if flavour.has_arrays else " | "
    parts = [
        case(*((test, exp.convert(mark + text)) for test, text in own), otherwise=exp.convert("")) for own in places
    ]
    line = exp.func(
        "SUBSTRING", joined(lambda some: exp.Concat(expressions=some, coalesce=False), parts), str(len(mark) + 1)
    )
    if not flavour.has_arrays:
        return line
    return flavour.sql(flavour.split, x=line, mark=mark)
