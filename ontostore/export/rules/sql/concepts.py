"""Each row's most specific concepts in SQL, as lists of their ids and of their labels."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from sqlglot import exp

from ontostore.conditions.rules import ImpossibleRuleError, Rule, canonical
from ontostore.export.rules import Home
from ontostore.export.rules.sql.cells import Cells
from ontostore.export.rules.sql.dialects import Flavour
from ontostore.export.rules.sql.steps import Steps, any_of, case, joined
from ontostore.model.condition import Condition

_MOST_COMPARED = 300  # concepts, each with each

_Leaf = Callable[[Home], int | str]


def concept_lists(homes: Sequence[Home], cells: Cells, flavour: Flavour, steps: Steps) -> tuple[exp.Expr, exp.Expr]:
    places = _places(homes)

    def chosen(leaf: _Leaf) -> list[exp.Expr]:
        return [_choice([(each.rule, each) for each in own], cells, leaf) for own in places]

    if flavour.name == "duckdb":  # It picks texts from a list much faster than by CASE.
        numbers = {each.id: number for number, each in enumerate(homes, 1)}
        listed: exp.Expr = exp.array(*chosen(lambda home: numbers[home.id]), copy=False)
        listed = flavour.sql("LIST_FILTER(:x, LAMBDA n: n IS NOT NULL)", x=listed) if len(places) > 1 else listed
        picked = steps.value("concepts", listed)
        ids, labels = (exp.convert([getattr(each, field) for each in homes]) for field in ("id", "label"))
        return flavour.sql("LIST_SELECT(:x, :at)", x=ids, at=picked), flavour.sql(
            "LIST_SELECT(:x, :at)", x=labels, at=picked
        )

    # No label has a line break. Without arrays, the items have ` | ` between them, as in `classify -o`.
    mark = "" if len(places) == 1 else "\n" if flavour.has_arrays else " | "

    def texts(leaf: _Leaf) -> exp.Expr:
        if not mark:
            return exp.array(*chosen(leaf), copy=False) if flavour.has_arrays else chosen(leaf)[0]
        parts = [exp.Coalesce(this=each, expressions=[exp.convert("")]) for each in chosen(leaf)]
        line = flavour.sql(
            f"SUBSTRING(:x, {len(mark) + 1})", x=joined(lambda some: exp.Concat(expressions=some), parts)
        )
        return flavour.sql(flavour.split, x=line, mark=mark) if flavour.has_arrays else line

    return texts(lambda home: mark + home.id), texts(lambda home: mark + home.label)


def _can_meet(*rules: Iterable[Condition]) -> bool:
    """Whether one row can meet them all."""
    with suppress(ImpossibleRuleError):
        canonical(each for rule in rules for each in rule)
        return True
    return False


def _places(homes: Sequence[Home]) -> list[list[Home]]:
    """For each place in a row's list, the concepts that may stand there. No row has two of them."""
    if len(homes) > _MOST_COMPARED:
        return [[each] for each in homes]
    places: list[list[Home]] = []
    for home in homes:
        shared = (
            place
            for place, own in enumerate(places, 1)
            for each in own
            if home.id not in each.above and each.id not in home.above and _can_meet(home.rule, each.rule)
        )
        place = max(shared, default=0)
        places += [[]] * (place == len(places))
        places[place].append(home)
    return [own[::-1] for own in places]  # The largest come first, so that most rows pass few tests.


def _choice(homes: list[tuple[Rule, Home]], cells: Cells, leaf: _Leaf) -> exp.Expr:
    """The one that a row has, or NULL. Each comes with the conditions that are still open, and those are asked once."""
    waiting, chains = [each for each in homes if each[0]], [list[tuple[exp.Expr, exp.Expr]]()]
    while waiting:
        ((condition, _),) = Counter(each for rule, _ in waiting for each in rule).most_common(1)
        asking = [
            (tuple(each for each in rule if each != condition), home) for rule, home in waiting if condition in rule
        ]
        waiting = [each for each in waiting if condition not in each[0]]
        chains[-1].append((cells.meets([condition]), inner := _choice(asking, cells, leaf)))
        # A row that finds nothing in this branch must go on to the later ones.
        if not isinstance(inner, exp.Literal) and any(_can_meet([condition], rule) for rule, _ in waiting):
            chains.append([])
    tries = [case(*each) for each in chains if each]
    for home in (home for rule, home in homes if not rule):
        own = exp.convert(leaf(home))
        tries.append(case((any_of(map(cells.meets, home.below)), exp.null()), otherwise=own) if home.below else own)
    return joined(lambda some: exp.Coalesce(this=some[0], expressions=some[1:]), tries)
