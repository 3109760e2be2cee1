"""How each column's values are read, written out as lists so that Cypher can read a row as this package does."""

import unicodedata
from collections import Counter
from html import unescape
from html.entities import name2codepoint

from ontostore.model.lookup import Properties
from ontostore.model.recipe import Recipe
from ontostore.model.table import ColumnKind, Schema, Spelling
from ontostore.read.types import codes, words
from ontostore.read.types.spellings import value_of
from ontostore.text.formatting import number_text
from ontostore.text.names import clean_name

_NUMBERS = ("{}", "x{:x}")


def readings(schema: Schema, recipe: Recipe) -> dict[str, Properties]:
    unused = {name: {"kind": "unused"} for name in schema.names}
    return unused | {
        name: _reading(name, kind, schema.spellings.get(name, Spelling()), recipe)
        for name, kind in schema.kinds.items()
    }


def _reading(name: str, kind: ColumnKind, spelling: Spelling, recipe: Recipe) -> Properties:
    """A text that is not among the `words` is folded, and looked for among the `aliases` of what is `meant`."""
    part = recipe.column(name)
    gaps = words.missing_words(recipe, name, set(words.MISSING) - ({"NA"} if spelling.na_is_code else set()))
    reading: Properties = {"kind": kind, "gaps": sorted(gaps)}
    if kind in ("number", "date"):
        return reading
    if kind == "text":
        return reading | {"entities": _entities()}
    if kind == "cross":
        known = ["yes", "no"]
        aliases = {"true": "yes", "false": "no", "1": "yes", "0": "no"}
        for mark in set(spelling.marks or ()) & (words.YES | words.NO):
            aliases[_folded(mark)] = "yes" if mark in words.YES and not (spelling.x_is_no and mark in "x×☒") else "no"
        aliases = dict(sorted(aliases.items())) | {word: word for word in known}
        return reading | {"words": known, "aliases": list(aliases), "meant": list(aliases.values()), "coded": False}

    known = list(part.order or spelling.words)
    numbers = {word: number_text(value) for word in known if isinstance(value := value_of(word), float)}
    aliases = {}
    for keys in [] if part.exact else [{each: _folded(each) for each in known}, numbers]:
        # A column that holds two spellings of one word tells them apart.
        if max(Counter(keys.values()).values(), default=1) == 1 and not (
            keys is numbers and codes.is_version_heading(name)
        ):
            aliases |= {key: word for word, key in keys.items()}
    step = (part.separator or spelling.step or ">") if kind == "path" else ""
    entities = {ord(sign): entity for entity in spelling.entities if len(sign := unescape(entity)) == 1}
    aliases |= {_folded(key.translate(entities)): word for key, word in aliases.items() if entities}
    separators = [first] if (first := (not step and part.separator) or spelling.separator) else []
    held = "".join((*known, step, *spelling.entities)) if separators or step else ""
    separators += [mark for mark in words.TAG_SEPARATORS if mark not in held]
    reading |= {"step": step} if step else {}
    return reading | {
        "words": known,
        "aliases": list(aliases),
        "meant": list(aliases.values()),
        "coded": bool(numbers),
        "separators": separators if kind in ("tags", "path") and step != words.BRACKETS else [],
    }


def _entities() -> str:
    """The signs of ASCII and of HTML 4, one to a line, each after its name or its number and a semicolon."""
    numbers = {*range(32, 127), *name2codepoint.values()}
    entities = sorted([*name2codepoint, "apos", *(f"#{form.format(each)}" for each in numbers for form in _NUMBERS)])
    return "".join(f"\n{each};{clean_name(unescape(f'&{each};')) or ' '}" for each in entities)


def _folded(word: str) -> str:
    return unicodedata.normalize("NFKC", word).lower().removesuffix(".")
