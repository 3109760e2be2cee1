"""A taxonomy as one SELECT that adds each row's most specific concepts to a table."""

import csv

from sqlglot import ErrorLevel, UnsupportedError, exp

from ontostore.classify.forecast import Forecast
from ontostore.conditions.rules import ImpossibleRuleError as ImpossibleRuleError
from ontostore.conditions.rules import canonical as canonical
from ontostore.errors import InputError, option
from ontostore.export.rules import Home as Home
from ontostore.export.rules import homes_of
from ontostore.export.rules.sql.cells import Cells
from ontostore.export.rules.sql.concepts import concept_lists
from ontostore.export.rules.sql.dialects import Flavour as Flavour
from ontostore.export.rules.sql.dialects import flavour_of
from ontostore.export.rules.sql.prediction import predicted
from ontostore.export.rules.sql.steps import Steps
from ontostore.export.rules.sql.steps import all_of as all_of
from ontostore.export.rules.sql.steps import case as case
from ontostore.export.rules.sql.steps import joined as joined
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.curated import Curated
from ontostore.text.names import distinct_names


def select(curated: Curated[Hierarchy], forecast: Forecast | None, table: str, dialect: str) -> str:
    homes, model, flavour = homes_of(curated), curated.model, flavour_of(dialect)
    assert model.table
    steps = Steps(flavour)
    cells = Cells(model.table, model.recipe, (each for home in homes for each in home.rule), flavour, steps)
    answers = dict(zip(("concept_ids", "concept_labels"), concept_lists(homes, cells, flavour, steps), strict=True))
    answers |= {"prediction": predicted(forecast, cells, steps)} if forecast else {}
    query = steps.select(
        _table(table),
        dict(zip(distinct_names(answers, map(str.casefold, model.schema.names)), answers.values(), strict=True)),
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
