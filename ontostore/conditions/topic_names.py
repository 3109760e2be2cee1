"""A short name for a choice of words: "font", "email, mail or IMAP", "sequence, genome, RNA etc."."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ontostore.model.table import Column
from ontostore.text.grammar import listed
from ontostore.text.tokens import spaced

_MOST_WORDS = 3
_ENOUGH = 0.85  # of the texts with any of the words, that have a named one
_TEXTS_READ = 20


def topic_name(column: Column | None, words: Sequence[str]) -> str:
    """The words that account for most texts. One form of a word stands for all, and is spelt as the texts spell it."""
    if column is None or not len(everyone := column.levels_with(words)):
        return listed(words, "or")
    forms: dict[str, list[str]] = {}
    for word in sorted(words, key=lambda word: -len(column.levels_with([word]))):
        forms.setdefault(next((head for head in forms if _are_forms(head, word)), word), []).append(word)
    named, rest = list[str](), everyone
    while len(rest) > (1 - _ENOUGH) * len(everyone) and len(named) < _MOST_WORDS:
        left = {head: np.setdiff1d(rest, column.levels_with(own)) for head, own in forms.items()}
        named.append(min(left, key=lambda head: len(left[head])))
        rest = left[named[-1]]
    names = [_as_written(column, word) for word in named]
    return f"{', '.join(names)} etc." if len(rest) > (1 - _ENOUGH) * len(everyone) else listed(names, "or")


def _are_forms(one: str, other: str) -> bool:
    shared = max(4, len(one) - 3, len(other) - 3)
    return len(one) >= shared and one[:shared] == other[:shared]


def _as_written(column: Column, word: str) -> str:
    """In lower case if the texts sometimes write it so, as a capital may only start a sentence."""
    texts = sorted(column.levels[level] for level in column.levels_with([word]).tolist())
    read = texts[:: -(-len(texts) // _TEXTS_READ)]
    ways = Counter(each for text in read for each in spaced(text).split() if each.lower() == word)
    return word if 5 * ways[word] >= ways.total() else ways.most_common(1)[0][0]
