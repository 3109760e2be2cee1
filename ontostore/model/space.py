"""An approximation space, sets given over its objects, and the similarity of a table's rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from msgspec import Struct

from ontostore.model.calibration import Calibration
from ontostore.model.concept_words import Words
from ontostore.model.sets import Sets

ROUNDING = 1e-9  # by which a share may miss its threshold: 1 - 3/10 must reach 0.7


@dataclass(frozen=True, eq=False)
class Space:
    objects: Sequence[str]  # clean and distinct
    neighbours: Sets  # each neighbourhood holds its own object; they need not be symmetric

    @staticmethod
    def discrete(objects: Sequence[str]) -> "Space":
        """The space in which every object is like itself alone, so that every set is crisp."""
        return Space(objects, Sets.singles(np.arange(len(objects))))


@dataclass(frozen=True, eq=False)
class Given:
    """What a space file or a crisp ontology holds: neighbours, named sets or pairs, or both."""

    objects: Sequence[str]  # clean and distinct
    neighbours: Sets | None = None
    names: Sequence[str] = ()  # of the sets or pairs
    sets: Sets | None = None  # crisp sets to approximate or, with `upper`, the lower sets of pairs
    upper: Sets | None = None
    aliases: Sequence[Sequence[str]] = ()  # for each object, other names by which a space may know it
    notes: Sequence[str] = ()  # what the reader passed over that the user should know
    words: Sequence[Words] = ()  # for each set: what it is called in each language
    object_labels: Sequence[dict[str, str]] = ()  # for each object, by language


class Feature(Struct, frozen=True, omit_defaults=True):
    """One term of the distance between rows: a column, or one tag of a column of tags."""

    column: str
    weight: float = 1.0
    mean_distance: float = 0.0  # what a value missing from a stored row counts as
    tag: str | None = None
    levels: tuple[str, ...] = ()  # of a category; of a text or a path, the words that have `masses`
    nominal: bool = False  # values are equal or different, never near
    scale: tuple[float, float] = (0.0, 1.0)  # the values that count as 0 and 1
    seen: tuple[float, float] = (0.0, 1.0)  # the least and greatest stored value
    masses: tuple[int, ...] = ()  # the squares of the words' weights
    rare_mass: int = 0  # that of any other word

    @property
    def of_words(self) -> bool:
        return self.rare_mass > 0


class ColumnTolerance(Struct, frozen=True, omit_defaults=True):
    """Two values are alike when 1 - |x - y| / span is at least the threshold."""

    column: str
    threshold: float
    span: float = 1.0
    order: tuple[str, ...] = ()


class Tolerance(Struct, frozen=True, omit_defaults=True):
    """Two rows are alike when the share of their columns that are is at least `agreement`."""

    columns: tuple[ColumnTolerance, ...]
    agreement: float


class Similarity(Struct, frozen=True, omit_defaults=True):
    """What was learnt from a table's rows in order to classify a new one."""

    features: tuple[Feature, ...] = ()
    weights: dict[str, float] = {}  # of the columns, to be shown: the features' own weights include them
    least_known: int = 1  # a row with values in fewer columns is nobody's neighbour
    usual_known: int = 1  # nine in ten of the other stored rows have values in this many
    nearest: int = 3  # the size of a neighbourhood, unless `tolerance` decides it
    reach: float = 1.0  # a new row that is farther than this from every stored row is unknown
    tolerance: Tolerance | None = None
    voters: int = 12  # how many of the nearest rows vote on a label, unless words count
    by_squares: bool = True  # whether they are ranked by squared differences, so that one large one counts for more
    calibration: Calibration | None = None
    copy_calibration: Calibration | None = None  # for a new row that equals a stored one, if many stored rows do
