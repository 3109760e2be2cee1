"""A short name for a choice of words: "font", "email, mail or IMAP", "sequence, genome, RNA etc."."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from ontostore.caching import once_for_each
from ontostore.model.sets import Array
from ontostore.model.table import Column
from ontostore.text.empty_words import empty_words
from ontostore.text.grammar import listed
from ontostore.text.tokens import spaced, words_in

_MOST_WORDS = 3
_ENOUGH = 0.85  # of the texts with any of the words, that have a named one
_TEXTS_READ = 20
_LEAST_TEXTS = 6
_COMPOUND = re.compile(r"\w+(?:[-'’]\w+)*")


@once_for_each
def empty_words_of(column: Column) -> frozenset[str]:
    return empty_words(lambda word: len(column.levels_with([word])))


def topic_name(column: Column, words: Sequence[str], members: Array) -> str:
    """The words that account for most texts. One form of a word stands for all, and is spelt as the texts spell it."""
    everyone = np.unique(column.values[members])
    texts = {word: np.intersect1d(column.levels_with([word]), everyone) for word in words}
    forms = {own[0]: own for own in forms_of(sorted(words, key=lambda word: -len(texts[word])))}
    named, rest = list[str](), everyone
    while len(rest) > (1 - _ENOUGH) * len(everyone) and len(named) < _MOST_WORDS:
        left = {head: np.setdiff1d(rest, column.levels_with(own)) for head, own in forms.items()}
        named.append(min(left, key=lambda head: len(left[head])))
        rest = left[named[-1]]
    written = (_as_written(column, word, texts[word]) if column.kind == "text" else word for word in named)
    names = list(dict.fromkeys(written)) or list(words)
    return f"{', '.join(names)} etc." if len(rest) > (1 - _ENOUGH) * len(everyone) else listed(names, "or")


def forms_of(words: Iterable[str]) -> list[list[str]]:
    """Those that differ only in their endings together, in the order given."""
    forms: dict[str, list[str]] = {}
    for word in words:
        forms.setdefault(next((head for head in forms if are_forms(head, word)), word), []).append(word)
    return list(forms.values())


def are_forms(one: str, other: str) -> bool:
    """An ending is added, or replaces a last vowel: "font" and "fonts", "library" and "libraries"."""
    short, long = sorted((one, other), key=len)
    stem = short[:-1] if short[-1] in "aeiouyаеиоыя" and len(short) > 4 else short
    return long.startswith(stem) and (len(long) - len(short) <= 3 if len(stem) > 3 else long == f"{short}s")


def _as_written(column: Column, word: str, levels: Array) -> str:
    """With what nearly always goes with it, as in "New Zealand" and "ready-to-eat".

    In lower case if the texts sometimes write it so, as a capital may only start a sentence.
    """
    texts = sorted(column.levels[level] for level in levels.tolist())
    read, ways = texts[:: len(texts) // _TEXTS_READ + 1], defaultdict[str, list[str]](list)
    empty = empty_words_of(column)
    for text in read:
        compounds = _COMPOUND.findall(text)
        pairs = (
            " ".join(pair) for pair in pairwise(compounds) if all(len(each) > 2 and each not in empty for each in pair)
        )
        found = [*spaced(text).split(), *compounds, *(pair for pair in pairs if pair in text)]
        for key, way in {each.lower(): each for each in found if word in words_in(each)}.items():
            ways[key].append(way)
    usual = max([word, *(key for key in ways if len(ways[key]) >= max(_LEAST_TEXTS, _ENOUGH * len(read)))], key=len)
    return usual if 5 * ways[usual].count(usual) >= len(ways[usual]) else Counter(ways[usual]).most_common(1)[0][0]
