"""The part of a recipe that shapes an approximate ontology: similarity and background knowledge."""

from datetime import date, datetime
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

Method = Literal["clusters", "neighbourhoods", "components", "cliques"]
Share = Annotated[float, Meta(ge=0, le=1)]
Count = Annotated[int, Meta(ge=0)]


class SimilarityRecipe(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    method: Method | None = None
    tolerance: Share | None = None  # two values are alike when 1 - |x - y| / range is at least this
    agreement: Share | None = None  # two rows are alike when this share of their columns is
    power: Share | None = None  # the threshold of every power tolerance space
    loosen: tuple[Share, ...] = ()  # for `components`: the agreement of each further level
    nearest: Annotated[int, Meta(ge=1, le=50)] | None = None  # the size of a neighbourhood, without a tolerance
    max_concepts: Annotated[int, Meta(ge=4, le=10_000)] | None = None  # for `clusters`
    weights: dict[
        str, Annotated[float, Meta(ge=0, le=1e6)]
    ] = {}  # of columns in the distance; learnt unless given, with a mean of 1


class Interval(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Bounds on a number, a date or an ordered word. `min` and `max` are inclusive, `above` and `below` are not."""

    min: Any = None
    max: Any = None
    above: Any = None
    below: Any = None

    def __post_init__(self) -> None:
        ends = [end for end in (self.min, self.max, self.above, self.below) if end is not None]
        if not ends or not all(isinstance(end, int | float | str | date | datetime) for end in ends):
            raise ValueError("Give `min`, `max`, `above` or `below` as a number, a date or a word")


# A row is in a set when every column named has the value, one of the values, or a value in the interval.
Where = dict[str, bool | float | str | tuple[float | str, ...] | Interval]


class Constraint(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What a concept's members must be. A term is `[not] [certainly | possibly] NAME`, of a named set."""

    no: tuple[str, ...] = ()  # no member is all of these
    every: tuple[str, ...] = ()  # every member is all of these
    some: tuple[str, ...] = ()  # some member is all of these
    apart: tuple[str, ...] = ()  # the members come from at most one of these
    among: Literal["lower", "upper"] | None = None  # which members: by default upper for `apart`, else lower

    def __post_init__(self) -> None:
        if sum(map(bool, (self.no, self.every, self.some, self.apart))) != 1:
            raise ValueError("A constraint takes exactly one of `no`, `every`, `some` and `apart`")
        if len(self.apart) == 1:
            raise ValueError("`apart` takes two or more terms")


class Knowledge(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Named sets, constraints, filters on rows and usefulness measures."""

    sets: dict[str, tuple[str | int, ...] | Where] = {}  # each by its objects' names, or by a condition
    constraints: tuple[Constraint, ...] = ()
    keep_rows: tuple[str, ...] = ()  # only objects that are in all of these named sets are used
    drop_rows: tuple[str, ...] = ()  # objects in any of these are not
    min_size: Count | None = None  # of a concept's lower set
    max_size: Count | None = None  # of its upper set
    min_accuracy: Share | None = None  # lower size ÷ upper size
