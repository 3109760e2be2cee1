"""The answers to questions. Their fields are the keys of `--json`."""

from typing import Literal

from msgspec import Struct


class Concept(Struct, frozen=True, omit_defaults=True):
    """A concept as an answer shows it. Fields that do not apply to its kind, or to the question, are None."""

    id: str
    label: str
    size: int  # of an approximate concept: its certain members
    possible_size: int | None = None
    intent: list[str] | None = None
    examples: list[str] | None = None
    extent: list[str] | None = None
    lower: list[str] | None = None
    upper: list[str] | None = None


class Neighbour(Struct, frozen=True):
    name: str
    distance: float | None = None
    label: str | None = None


class Matching(Struct, frozen=True):
    """The stored objects that have all of some attributes."""

    size: int
    intent: list[str]  # what they have in common
    examples: list[str]
    labels: dict[str, int] = {}  # how many have each label, commonest first


class Classification(Struct, frozen=True):
    object: str
    concepts: list[Concept]  # the most specific ones that certainly hold the object
    possible: list[Concept] = []  # the most specific ones that may
    unknown: bool = False
    prediction: str | None = None
    sure: bool = False  # whether the prediction can be relied on
    verdict: Literal["certain", "possible", "unknown"] = "certain"
    reason: str = ""  # why it is unknown or not sure, in a sentence
    attributes: list[str] = []  # what the object was read as having
    lacks: list[str] = []  # what every stored object has, and it does not
    unseen: dict[str, str] = {}  # values that no stored row has, by column
    left_out: list[str] = []  # columns without a value
    matching: Matching | None = None  # for a partial row
    neighbours: list[Neighbour] = []
