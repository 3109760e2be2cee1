"""A `Forecast` in SQL. A row's whole vote starts at the top and flows down, and each concept casts what stays in it."""

from sqlglot import exp

from ontostore.classify.forecast import TIE, Forecast
from ontostore.errors import TooLargeError, option
from ontostore.export.rules.sql.cells import Cells
from ontostore.export.rules.sql.steps import Steps, case, double, joined, sum_of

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


def _votes(forecast: Forecast, cells: Cells, steps: Steps) -> list[tuple[exp.Expr, list[float]]]:
    """Shares of the row's vote, each with how it is cast among the labels."""
    top, votes = int(forecast.downwards[0]), []
    inflows: dict[int, list[exp.Expr]] = {top: [exp.cast(_ONE, "DOUBLE")]}
    for concept in (each for each in forecast.downwards.tolist() if each in inflows):
        flow, usual = sum_of(inflows[concept]), forecast.usual[concept]
        flow = flow if concept == top else steps.value("flow", flow)
        if not len(forecast.children[concept]):
            votes.append((flow, usual.tolist()))
            continue
        sizes = {
            each: int(forecast.sizes[each]) for each in forecast.children[concept].tolist() if forecast.sizes[each]
        }
        meets, may_meet = ({each: way(forecast.rules[each]) for each in sizes} for way in (cells.meets, cells.may_meet))
        certain = steps.value("certain", sum_of(case((each, _ONE), otherwise=_ZERO) for each in meets.values()))
        weights = (case((may_meet[each], exp.convert(size)), otherwise=_ZERO) for each, size in sizes.items())
        possible = steps.value("possible", case((certain.eq(0), sum_of(weights)), otherwise=_ZERO))
        passed_on = float(forecast.passed_on[concept])
        for each, size in sizes.items():
            by_chance = flow * double(passed_on * size) / possible
            inflow = case(
                (meets[each], flow / certain), ((possible > 0).and_(may_meet[each]), by_chance), otherwise=_ZERO
            )
            inflows.setdefault(each, []).append(inflow)
        alone = forecast.unplaced[concept] + passed_on * usual
        for test, says in ((possible > 0, forecast.unplaced[concept]), ((certain + possible).eq(0), alone)):
            votes.append((steps.value("vote", case((test, flow), otherwise=_ZERO)), says.tolist()))
    return votes
