"""An approximation space: objects and their neighbourhoods."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec import Struct

from ontostore.model.sets import Sets


@dataclass(frozen=True, eq=False)
class Space:
    objects: Sequence[str]  # clean and distinct
    neighbours: Sets  # each neighbourhood holds its own object; they need not be symmetric


class Similarity(Struct, frozen=True, omit_defaults=True):
    """What was learnt from a table's rows in order to find the neighbours of a new one."""
