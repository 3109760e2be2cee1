"""The part of a recipe that shapes an approximate ontology: similarity and background knowledge."""

from typing import Literal

from msgspec import Struct

Method = Literal["clusters", "neighbourhoods", "components", "cliques"]


class SimilarityRecipe(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    method: Method | None = None
    tolerance: float | None = None
    agreement: float | None = None
    power: float | None = None


class Knowledge(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Named sets, constraints, filters on rows and usefulness measures."""
