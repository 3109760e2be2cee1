"""A `Forecast` in SQL."""

from functools import cache

from sqlglot import exp

from ontostore.classify.forecast import TIE, Forecast
from ontostore.errors import TooLargeError, option
from ontostore.export.rules.sql.cells import Cells
from ontostore.export.rules.sql.steps import Steps, all_of, case, double, joined, sum_of
from ontostore.model.condition import Condition
from ontostore.model.sets import Array

_MOST_CONCEPTS, _MOST_LABELS, _MOST_TERMS = 200, 300, 20_000
_ZERO, _ONE = exp.convert(0), exp.convert(1)


def predicted(forecast: Forecast, cells: Cells, steps: Steps) -> exp.Expr:
    concepts, labels = forecast.usual.shape
    if concepts > _MOST_CONCEPTS or labels > _MOST_LABELS or concepts * labels > _MOST_TERMS:
        raise TooLargeError(
            f"SQL can predict by {_MOST_CONCEPTS} concepts and among {_MOST_LABELS} labels, up to a product of "
            f"{_MOST_TERMS:,}. This has {concepts:,} and {labels:,}. Add {option('prediction', False)}."
        )
    votes = _votes(forecast, cells, steps)
    chances = [
        steps.value("chance", sum_of(share * double(says[label]) for share, says in votes if says[label]))
        for label in range(labels)
    ]
    best = steps.value("best", joined(lambda some: exp.func("GREATEST", *some), chances) - double(TIE))
    return case(*((chance >= best, exp.convert(label)) for chance, label in zip(chances, forecast.labels, strict=True)))


def _votes(forecast: Forecast, cells: Cells, steps: Steps) -> list[tuple[exp.Expr, Array]]:
    """A row's vote flows down from the top. Each share that stays in a concept comes with how that casts it."""

    @cache
    def state(condition: Condition) -> exp.Expr:
        met = (cells.meets([condition]), exp.convert(2))
        return steps.value("test", case(met, (cells.lacks(condition), _ONE), otherwise=_ZERO))

    def reaches(concept: int, least: int) -> exp.Expr:
        return all_of(state(each) >= least for each in forecast.rules[concept])

    top, votes = int(forecast.downwards[0]), []
    inflows: dict[int, list[exp.Expr]] = {top: [exp.cast(_ONE, "DOUBLE")]}
    for concept in (each for each in forecast.downwards.tolist() if each in inflows):
        flow = sum_of(inflows[concept]) if concept == top else steps.value("flow", sum_of(inflows[concept]))
        children, usual, unplaced = (
            forecast.children[concept].tolist(),
            forecast.usual[concept],
            forecast.unplaced[concept],
        )
        alone = unplaced + forecast.passed_on[concept] * usual if children else usual
        if not (sizes := {each: int(forecast.sizes[each]) for each in children if forecast.sizes[each]}):
            votes.append((flow, alone))
            continue
        certain = steps.value("certain", sum_of(case((reaches(each, 2), _ONE), otherwise=_ZERO) for each in sizes))
        weights = (case((reaches(each, 1), exp.convert(size)), otherwise=_ZERO) for each, size in sizes.items())
        possible = steps.value("possible", case((certain.eq(0), sum_of(weights)), otherwise=_ZERO))
        for each, size in sizes.items():
            by_chance = (
                (possible > 0).and_(reaches(each, 1)),
                flow * double(forecast.passed_on[concept] * size) / possible,
            )
            inflows.setdefault(each, []).append(case((reaches(each, 2), flow / certain), by_chance, otherwise=_ZERO))
        for test, says in ((possible > 0, unplaced), ((certain + possible).eq(0), alone)):
            votes.append((steps.value("vote", case((test, flow), otherwise=_ZERO)), says))
    return votes
