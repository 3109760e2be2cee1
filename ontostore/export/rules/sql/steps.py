"""One SELECT in steps. Each adds some values to the rows of the one before, so that no value is worked out twice."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import reduce

from sqlglot import exp

from ontostore.export.rules.sql.dialects import Flavour

_OURS = "ontostore_"
_ROWS, _PACKED = f"{_OURS}rows", f"{_OURS}row"
_AT_ONCE = 40


class Steps:
    def __init__(self, flavour: Flavour) -> None:
        self._flavour = flavour
        self._step_of: dict[str, int] = {}
        self._steps: list[list[exp.Expr]] = []

    def source(self, name: str) -> exp.Expr:
        """One of the table's columns. Only the first step has them."""
        return exp.column(name, _ROWS, quoted=True)

    def value(self, sort: str, expression: exp.Expr) -> exp.Expr:
        """A column that holds it, in the first step that has all that it needs."""
        needed = [self._step_of[each.name] for each in expression.find_all(exp.Column) if not each.table]
        name = f"{_OURS}{sort}_{len(self._step_of) + 1}"
        step = self._step_of[name] = max(needed, default=-1) + 1
        self._steps += [[]] * (step == len(self._steps))
        self._steps[step].append(exp.alias_(expression, name, copy=False))
        return exp.column(name)

    def select(self, table: exp.Table, answers: Mapping[str, exp.Expr]) -> exp.Select:
        """The table's columns, and then the answers."""
        flavour, rows = self._flavour, exp.to_identifier(_ROWS, quoted=True)
        source = exp.alias_(table, rows, table=True)
        own: exp.Expr = exp.Column(this=exp.Star(), table=rows)

        if flavour.name == "duckdb":  # Of two columns with one name it silently reads the first: an earlier answer.
            own = exp.var(f"* NOT SIMILAR TO '(?i){'|'.join(map(re.escape, answers))}'")

        def named(values: Iterable[exp.Expr]) -> list[exp.Expr]:
            return [exp.alias_(each, name, quoted=True, copy=False) for name, each in zip(answers, values, strict=True)]

        if not self._steps:
            return exp.select(own, *named(answers.values())).from_(source)
        if flavour.passing == "beside":
            apart = (exp.select(each).from_(self._last([], None)).subquery() for each in answers.values())
            return exp.select(own, *named(apart)).from_(source)
        if flavour.passing == "excluding":
            first: exp.Expr = own
            kept = flavour.sql(f"SELECT * EXCLUDE ({', '.join(self._step_of)})").expressions[0]
        else:
            first = exp.alias_(flavour.sql(flavour.packed.format(_ROWS)), _PACKED)
            kept = flavour.sql(f"({_PACKED}).*" if flavour.name == "postgres" else f"{_PACKED}.*")
        return exp.select(kept, *named(answers.values()), copy=False).from_(self._last([first], source), copy=False)

    def _last(self, passed: list[exp.Expr], source: exp.Expr | None) -> exp.Expr:
        for number, values in enumerate(self._steps, 1):
            step = exp.Select(expressions=[each.copy() for each in (*passed, *values)])
            step = step.from_(source, copy=False) if source else step
            if self._flavour.name == "postgres":  # It would otherwise copy each value to every place that uses it.
                step = step.offset(0, copy=False)
            passed, source = [exp.Star()], step.subquery(f"ontostore_step_{number}", copy=False)
        assert source
        return source


def joined(join: Callable[[Sequence[exp.Expr]], exp.Expr], parts: Sequence[exp.Expr]) -> exp.Expr:
    """A few at a time, since databases limit how deep an expression is, and how many arguments a function has."""
    if len(parts) <= _AT_ONCE:
        return join([each.copy() for each in parts]) if len(parts) > 1 else parts[0].copy()
    groups = (parts[start : start + _AT_ONCE] for start in range(0, len(parts), _AT_ONCE))
    return joined(join, [exp.paren(joined(join, each), copy=False) for each in groups])


def _chain(operator: type[exp.Binary], empty: str) -> Callable[[Iterable[exp.Expr]], exp.Expr]:
    def join(parts: Sequence[exp.Expr]) -> exp.Expr:
        bracketed = [exp.paren(each, copy=False) if isinstance(each, exp.Connector) else each for each in parts]
        return reduce(lambda left, right: operator(this=left, expression=right), bracketed)

    return lambda parts: joined(join, list(parts) or [exp.maybe_parse(empty)])


all_of, any_of, sum_of = _chain(exp.And, "1 = 1"), _chain(exp.Or, "1 = 0"), _chain(exp.Add, "0")


def case(*branches: tuple[exp.Expr, exp.Expr], otherwise: exp.Expr | None = None) -> exp.Expr:
    ifs = [exp.If(this=test.copy(), true=value.copy()) for test, value in branches]
    return exp.Case(ifs=ifs, default=otherwise and otherwise.copy())


def double(number: float) -> exp.Expr:
    """Without an exponent it would be a decimal, which may round to another float."""
    text = repr(float(number))
    return exp.Literal.number(text if "e" in text else f"{text}e0")
