"""The words for yes, no and no value, and cells that list tags."""

from collections import Counter
from collections.abc import Collection

from ontostore.model.recipe import MOST_WORDS, Recipe
from ontostore.read.sheet import LIST_MARK, Cells

# "None" and "na" are left out: they are an answer and an element as often as a gap.
MISSING = ("", "NA", "N/A", "n/a", "N.A.", "n.a.", "#N/A", "#NV", "<NA>", "NaN", "nan", "NULL", "null", "\\N", "?")
# Among numbers, dates or crosses these can mean nothing else. They are in lower case.
NO_QUANTITY = frozenset(
    {"-", "–", "—", "--", ".", "..", "...", "…", "na", "n/a", "nan", "nat", "none", "nil", "null", "missing", "unknown"}
    | {"n.d.", "nd", "k.a.", "??", "#value!", "#div/0!", "#ref!", "#num!", "#name?", "#null!"}
)

YES = frozenset({"x", "×", "1", "1.0", "1,0", "+", "✓", "✔", "✔️", "☑", "☒", "✅", "•"}).union(
    {"yes", "true", "y", "t", "ja", "wahr", "oui", "vrai", "sí", "si", "sim", "verdadero", "checked", "selected"},
    {"j", "sì", "да"},
)
NO = frozenset({"0", "0.0", "0,0", "-", "–", "—", ".", "✗", "✘", "❌", "☐"}).union(
    {"no", "false", "n", "f", "nein", "falsch", "non", "faux", "não", "falso", "unchecked", "not selected"},
    {"nicht gewählt", "nee", "nej", "nei", "нет"},
)

TAG_SEPARATORS = (";", "|", ",")


def missing_words(recipe: Recipe, column: str, usual: Collection[str] = MISSING) -> frozenset[str]:
    """The cells that stand for no value in a column."""
    part = recipe.column(column)
    given = next(given for given in (part.missing, recipe.missing, usual) if given is not None)
    return frozenset(given).difference(part.order or ()) | {""}


def split_tags(text: str, separators: Collection[str]) -> list[str]:
    for separator in () if text.startswith(LIST_MARK) else separators:
        text = text.replace(separator, LIST_MARK)
    return [tag for part in text.split(LIST_MARK) if (tag := part.strip())]


def tag_separator(cells: Cells) -> str | None:
    """The mark between tags, if the cells list any: short ones that recur, in lists of varying length."""
    texts = (cells.sample if cells.size > 1000 else cells).text_set
    if any(text.startswith(LIST_MARK) for text in texts):
        return LIST_MARK
    joined = "\n".join(texts)
    for separator in TAG_SEPARATORS:
        if separator not in joined:
            continue
        lists = [split_tags(text, separator) for text in texts]
        uses = Counter(tag for tags in lists for tag in set(tags))
        recurring = sum(count > 1 for count in uses.values())
        # "Lyon, France" has parts, each in a place of its own, and is no list.
        moving = {tags[0] for tags in lists if len(tags) > 1} & {tag for tags in lists for tag in tags[1:]}
        alone = {tags[0] for tags in lists if len(tags) == 1} & {tag for tags in lists if len(tags) > 1 for tag in tags}
        if (
            (moving or alone)
            and recurring * (2 if separator == "," else 4) >= min(len(uses), MOST_WORDS)
            and sum(len(tag.split()) for tag in uses) <= 4 * len(uses)
        ):
            return separator
    return None
