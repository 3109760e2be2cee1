"""The one form of a test on a column. Rules, attributes and a recipe's sets are all made of it."""

import math

from msgspec import Struct

from ontostore.model.table import ColumnKind
from ontostore.text.tokens import STEP


class Condition(Struct, frozen=True, omit_defaults=True):
    """A test of one column. A missing value meets no condition.

    | kind | a row meets it when |
    | --- | --- |
    | cross | its value is `yes` |
    | category | its value is one of `values` |
    | tags, text | it has any of `values`, as a tag or as a word |
    | path | it has any of `values`, or a path below one |
    | number, date | `min <= value < below`; an end that is None is open, and dates are seconds since 1970 |
    | number, date with `exactly` | its value is that one |
    """

    column: str
    kind: ColumnKind
    values: tuple[str, ...] = ()
    yes: bool = True
    min: float | None = None
    below: float | None = None
    exactly: float | None = None

    @property
    def is_interval(self) -> bool:
        return self.kind in ("number", "date")

    @property
    def is_range(self) -> bool:
        return self.is_interval and self.exactly is None

    @property
    def ends(self) -> tuple[float, float]:
        if self.exactly is not None:
            return self.exactly, math.nextafter(self.exactly, math.inf)
        return -math.inf if self.min is None else self.min, math.inf if self.below is None else self.below

    def implies(self, other: "Condition") -> bool:
        (low, high), (other_low, other_high) = self.ends, other.ends
        return (
            (self.column, self.kind, self.yes) == (other.column, other.kind, other.yes)
            and other_low <= low
            and high <= other_high
            and all(map(other.takes, self.values))
        )

    def takes(self, value: str) -> bool:
        """Whether a row meets it by having this category, tag, word or path."""
        return value in self.values or (self.kind == "path" and value.startswith(tuple(p + STEP for p in self.values)))
