"""The words for yes, no and no value, and cells that list tags."""

import html
import json
import re
from collections.abc import Collection
from contextlib import suppress
from html.entities import html5

from ontostore.model.recipe import Recipe
from ontostore.read.sheet import LIST_MARK
from ontostore.text.names import clean_name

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
LINE_BREAK = "\n"
# In the place of a separator, for lists as programs print them: ['red', 'blue']. As a step, for a list of levels.
BRACKETS = "[]"

_QUOTED = r"""(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')"""
PRINTED_LIST = re.compile(rf"\[ ?(?:{_QUOTED},? ?)*\]")
_ENTITY = re.compile(r"&(?:#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|(\w+;))")


def missing_words(recipe: Recipe, column: str, usual: Collection[str] = MISSING) -> frozenset[str]:
    """The cells that stand for no value in a column."""
    part = recipe.column(column)
    given = next(given for given in (part.missing, recipe.missing, usual) if given is not None)
    return frozenset(given).difference(part.order or ()) | {""}


def entities_in(text: str) -> set[str]:
    """Those of HTML, such as `&amp;`. `R&D;Sales` has none."""
    return {found[0] for found in _ENTITY.finditer(text) if not found[1] or found[1] in html5}


def unescaped(text: str) -> str:
    if "&" not in text or not (entities := entities_in(text)):
        return text
    bare = _ENTITY.sub(lambda found: html.unescape(found[0]) if found[0] in entities else found[0], text)
    return LINE_BREAK.join(map(clean_name, bare.split(LINE_BREAK)))


def levels_in(text: str) -> list[str]:
    """The items of a list. A printed record is known by its first field."""
    with suppress(ValueError, AttributeError, StopIteration, RecursionError):
        if re.match(r"\[ ?\{", text):
            return [clean_name(str(next(iter(record.values())))) for record in json.loads(text)]
    return split_tags(text, [BRACKETS])


def _unquoted(quoted: str) -> str:
    escape = r"\\u([0-9a-fA-F]{4})|\\[nrt]|\\(.)"
    return clean_name(re.sub(escape, lambda sign: chr(int(sign[1], 16)) if sign[1] else sign[2] or " ", quoted[1:-1]))


def split_tags(text: str, separators: Collection[str]) -> list[str]:
    if BRACKETS in separators and PRINTED_LIST.fullmatch(text):
        return [tag for quoted in re.findall(_QUOTED, text) if (tag := _unquoted(quoted))]
    for separator in () if text.startswith(LIST_MARK) else separators:
        text = text.replace(separator, LIST_MARK)
    return [tag for part in text.split(LIST_MARK) if (tag := part.strip())]
