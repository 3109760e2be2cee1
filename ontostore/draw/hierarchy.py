"""What a drawing asks of an ontology. It asks about few concepts, so the answers may come from memory or a store."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from ontostore.model.answers import Concept


@dataclass(frozen=True)
class Entry:
    """A concept with all that a drawing shows of it."""

    concept: Concept
    parents: list[int]
    child_count: int
    objects: list[str]  # the first of the objects whose most specific concept it is
    object_count: int
    majority: str | None = None  # the label that most of its members have
    curated: bool = False  # its label is a curator's name for it


class Hierarchy(Protocol):
    """Concepts go by their numbers: the top is 0, and parents precede their children."""

    total: int
    classes: Sequence[str]  # the values of the label column, if any

    def largest(self, count: int) -> list[int]:
        """The largest concepts. Each one's parents are among them."""

    def parents(self, concepts: Sequence[int]) -> list[int]:
        """The parents of any of the concepts, largest first."""

    def children(self, concepts: Sequence[int], limit: int) -> list[int]:
        """The largest children of any of the concepts, largest first."""

    def entries(self, concepts: Sequence[int], names: int) -> dict[int, Entry]:
        """The concepts, each with up to `names` of its own objects."""


def commonest(label: str | None, count: int | None, size: int) -> str | None:
    """A concept's commonest label, if enough of its members have it to colour the concept by."""
    return label if count and count >= 0.75 * size else None
