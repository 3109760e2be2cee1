"""A recipe: what the defaults cannot know. It is data, and is stored with the version that it built."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from ontostore.model.knowledge import Knowledge, SimilarityRecipe
from ontostore.model.table import ColumnKind, DateOrder, DecimalMark

Scale = Literal["nominal", "intervals", "ordinal", "interordinal"]
CutMethod = Literal["quantiles", "width", "label"]
Quotes = Literal["doubled", "backslash", "none"]
Name = Annotated[str, Meta(pattern=r"\S")]

# More attributes than this from one column are an accident, unless the recipe asks for them.
MOST_WORDS = 100
# Of a taxonomy, which is for people to read.
MOST_CONCEPTS = 2000


class ColumnRecipe(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    type: ColumnKind | None = None
    scale: Scale | None = None
    order: tuple[str, ...] | None = None  # the words of an ordinal column, least first
    cuts: CutMethod | tuple[float | str, ...] | None = None  # how to find them, or numbers, or ISO dates
    bins: Annotated[int, Meta(ge=2, le=1000)] | None = None  # the most intervals that found cuts may make
    separator: Annotated[str, Meta(min_length=1)] | None = None  # between tags, or between the levels of a path
    exact: bool = False  # words that differ only in case stay apart
    missing: tuple[str, ...] | None = None  # these three take the place of the recipe's own
    decimal: DecimalMark | None = None
    dates: DateOrder | None = None
    range: tuple[float, float] | None = None  # the span against which similarity measures a difference
    tolerance: float | None = None  # this column's own threshold of similarity
    name: Name | None = None  # what labels and definitions call the column
    names: dict[str, Name] = {}  # and its values; those of a cross are `yes` and `no`
    unit: Name | None = None  # what they write after its numbers
    groups: dict[Name, Annotated[tuple[str, ...], Meta(min_length=1)]] = {}  # values that a taxonomy keeps together
    weight: Annotated[float, Meta(ge=0, le=1e6)] | None = None  # in a taxonomy; 1 unless given, and 0 is never used


class TaxonomyRecipe(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    by: tuple[str, ...] = ()  # the columns to split by first
    max_concepts: Annotated[int, Meta(ge=1, le=MOST_CONCEPTS)] | None = None  # with the top
    # With this, the concepts are the fewest factors that cover that share of the crosses, as far as the seconds allow.
    cover: Annotated[float, Meta(gt=0, le=1)] | None = None
    time_limit: Annotated[float, Meta(gt=0)] | None = None


class Recipe(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    id: str | None = None  # "" numbers the rows, whatever the columns look like
    label: str | None = None
    ignore: tuple[str, ...] = ()
    encoding: str | None = None
    delimiter: Annotated[str, Meta(pattern=r'^[^"\r\n]\Z')] | None = None
    sheet: str | None = None
    class_: Name | None = field(default=None, name="class")  # in an RDF file, the class whose individuals are the rows
    header: Annotated[int, Meta(ge=0)] | None = None  # the row of the column names, or 0 for none
    pairs: bool | None = None  # each row is an object and one of its attributes; None refuses a file that may be so
    fill_down: bool | None = None  # a blank repeats the cell above; None likewise
    # Where these three are None, a first file's cells decide, and the decision is stored in their place.
    quotes: Quotes | None = None  # how a quotation mark is written within a cell, or that none encloses one
    skip_remarks: bool | None = None  # rows that are not shaped like the others are headings or remarks
    merge_by: str | None = None  # rows that agree in this column are one object; "" keeps all rows apart
    missing: tuple[str, ...] | None = None  # the words for no value, in place of the usual ones
    decimal: DecimalMark | None = None
    dates: DateOrder | None = None
    columns: dict[str, ColumnRecipe] = {}
    similarity: SimilarityRecipe = SimilarityRecipe()
    knowledge: Knowledge = Knowledge()
    taxonomy: TaxonomyRecipe = TaxonomyRecipe()

    def column(self, name: str) -> ColumnRecipe:
        """What the recipe says about a column, which it may name in another case or spacing."""
        if name in self.columns:
            return self.columns[name]
        alike = [part for key, part in self.columns.items() if loosely(key) == loosely(name)]
        return alike[0] if len(alike) == 1 else ColumnRecipe()


def loosely(name: str) -> str:
    """What the spellings of one column's name share."""
    return " ".join(name.casefold().replace("_", " ").split())
