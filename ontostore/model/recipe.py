"""A recipe: what the defaults cannot know. It is data, and is stored with the version that it built."""

from msgspec import Struct

from ontostore.model.knowledge import Knowledge, SimilarityRecipe
from ontostore.model.table import Kind


class ColumnRecipe(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    type: Kind | None = None
    order: tuple[str, ...] | None = None  # the words of an ordinal column, least first
    range: tuple[float, float] | None = None  # the span against which similarity measures a difference
    tolerance: float | None = None  # this column's own threshold of similarity


class Recipe(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    id: str | None = None
    label: str | None = None
    ignore: tuple[str, ...] = ()
    encoding: str | None = None
    columns: dict[str, ColumnRecipe] = {}
    similarity: SimilarityRecipe = SimilarityRecipe()
    knowledge: Knowledge = Knowledge()
