"""How each column's values are read, written out as lists so that Cypher can read a row as this package does."""

import re
import unicodedata
from collections import Counter
from html import unescape
from html.entities import name2codepoint

from ontostore.model.lookup import Properties
from ontostore.model.recipe import Recipe
from ontostore.model.table import ColumnKind, Schema, Spelling
from ontostore.read.types import clock, codes, dates, numbers, words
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
    numeric_gaps = sorted(value for gap in gaps if isinstance(value := value_of(gap), float))
    reading: Properties = {"kind": kind, "gaps": sorted(gaps), "numeric_gaps": numeric_gaps}
    if kind in ("number", "date", "cross"):
        reading["no_quantity"] = sorted(words.NO_QUANTITY - (words.NO if kind == "cross" else set()))
    if kind in ("number", "date"):
        return reading | {key: value for key, value in _notation(kind, spelling).items() if value is not None}
    if kind == "text":
        return reading | {"entities": _entities()}
    if kind == "cross":
        known = ["yes", "no"]
        aliases = {"true": "yes", "false": "no", "1": "yes", "0": "no"}
        marks = set(spelling.marks or ())
        for mark in marks - {""} - (words.NO_QUANTITY - words.NO):
            is_no = mark in words.NO or value_of(mark) == 0 or (spelling.x_is_no and mark in "x×☒")
            aliases[_folded(mark)] = "no" if is_no else "yes"
        # Whoever writes only ticks means no by a blank. A null among booleans is an answer not given.
        if marks and not spelling.x_is_no and marks.isdisjoint({*words.NO, "true"}):
            reading["blank"] = ["no"]
        aliases = dict(sorted(aliases.items())) | {word: word for word in known}
        return reading | {"words": known, "aliases": list(aliases), "meant": list(aliases.values()), "coded": False}

    known = list(part.order or spelling.words)
    coded = {word: number_text(value) for word in known if isinstance(value := value_of(word), float)}
    aliases = {}
    for keys in [] if part.exact else [{each: _folded(each) for each in known}, coded]:
        # A column that holds two spellings of one word tells them apart.
        if max(Counter(keys.values()).values(), default=1) == 1 and not (
            keys is coded and codes.is_version_heading(name)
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
        "coded": bool(coded),
        "separators": separators if kind in ("tags", "path") and step != words.BRACKETS else [],
    }


def _notation(kind: ColumnKind, spelling: Spelling) -> Properties:
    """For numbers or dates that are given as text. `way` says which of two readings the stored rows had."""
    if kind == "date":
        return {
            "shapes": list(map(_for_java, dates.SHAPES)),
            "way": dates.DATE_ORDERS.index(spelling.dates) if spelling.dates else None,
            "month_names": list(dates.MONTHS),
            "months": list(dates.MONTHS.values()),
        }
    seconds = clock.SECONDS_IN.get(spelling.unit or "")
    return {
        "shapes": [_for_java(rf"(?:\((?=.*\))|[-+]?){digits} ?\)?") for digits in numbers.DIGITS.values()],
        "way": numbers.DECIMAL_MARKS.index(spelling.decimal) if spelling.decimal else None,
        "unit": spelling.unit,
        "seconds": seconds,
        "clock": seconds and _for_java(clock.CLOCK.pattern),
    }


def _for_java(pattern: str) -> str:
    """It names groups in another way, and without underscores."""
    named = re.sub(r"\(\?P<(\w+)>", lambda group: f"(?<{group[1].replace('_', '')}>", pattern)
    return re.sub(r"\(\?P=(\w+)\)", r"\\k<\1>", named)


def _entities() -> str:
    """The signs of ASCII and of HTML 4, one to a line, each after its name or its number and a semicolon."""
    signs = {*range(32, 127), *name2codepoint.values()}
    entities = sorted([*name2codepoint, "apos", *(f"#{form.format(each)}" for each in signs for form in _NUMBERS)])
    return "".join(f"\n{each};{clean_name(unescape(f'&{each};')) or ' '}" for each in entities)


def _folded(word: str) -> str:
    return unicodedata.normalize("NFKC", word).lower().removesuffix(".")
