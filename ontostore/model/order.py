"""The formal concepts of a context."""

from dataclasses import dataclass

from ontostore.model.sets import Array, Sets


@dataclass(frozen=True, eq=False)
class Order:
    """Concepts and covers. Larger concepts come first, so the top is 0 and parents precede their children."""

    intents: Sets
    sizes: Array  # int32: the number of objects in each extent
    parents: Sets  # each concept's upper covers
