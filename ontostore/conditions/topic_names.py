"""A short name for a choice of words: "font", "email, mail or IMAP", "sequence, genome, RNA etc."."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from ontostore.model.table import Column
from ontostore.text.empty_words import empty_words
from ontostore.text.grammar import listed
from ontostore.text.tokens import spaced

_MOST_WORDS = 3
_ENOUGH = 0.85  # of the texts with any of the words, that have a named one
_TEXTS_READ = 20
_LEAST_PAIRS = 6


def topic_name(column: Column | None, words: Sequence[str]) -> str:
    """The words that account for most texts. One form of a word stands for all, and is spelt as the texts spell it."""
    if column is None or not len(everyone := column.levels_with(words)):
        return listed(words, "or")
    forms = {own[0]: own for own in forms_of(sorted(words, key=lambda word: -len(column.levels_with([word]))))}
    named, rest = list[str](), everyone
    while len(rest) > (1 - _ENOUGH) * len(everyone) and len(named) < _MOST_WORDS:
        left = {head: np.setdiff1d(rest, column.levels_with(own)) for head, own in forms.items()}
        named.append(min(left, key=lambda head: len(left[head])))
        rest = left[named[-1]]
    names = list(dict.fromkeys(_as_written(column, word) for word in named))
    return f"{', '.join(names)} etc." if len(rest) > (1 - _ENOUGH) * len(everyone) else listed(names, "or")


def forms_of(words: Iterable[str]) -> list[list[str]]:
    """Those that differ only in their endings together, in the order given."""
    forms: dict[str, list[str]] = {}
    for word in words:
        forms.setdefault(next((head for head in forms if are_forms(head, word)), word), []).append(word)
    return list(forms.values())


def are_forms(one: str, other: str) -> bool:
    shared = max(4, len(one) - 3, len(other) - 3)
    return (len(one) >= shared and one[:shared] == other[:shared]) or f"{min(one, other)}s" == max(one, other)


def _as_written(column: Column, word: str) -> str:
    """With a word that nearly always stands beside it, as in "New Zealand".

    In lower case if the texts sometimes write it so, as a capital may only start a sentence.
    """
    texts = sorted(column.levels[level] for level in column.levels_with([word]).tolist())
    read, pairs, ways = texts[:: -(-len(texts) // _TEXTS_READ)], Counter[str](), list[str]()
    empty = empty_words(lambda each: len(column.levels_with([each])))

    def may_join(each: str) -> bool:
        return len(each) > 2 and each not in empty

    for text in read:
        written = spaced(text).split()
        ways += [each for each in written if each.lower() == word][:1]
        beside = (each for each in pairwise(written) if word in map(str.lower, each) and all(map(may_join, each)))
        pairs.update({pair.lower(): pair for each in beside if (pair := " ".join(each)) in text}.values())
    fixed = next(iter(Counter(map(str.lower, pairs.elements())).most_common(1)), ("", 0))
    if fixed[1] >= max(_LEAST_PAIRS, _ENOUGH * len(read)):
        word, ways = fixed[0], [pair for pair in pairs.elements() if pair.lower() == fixed[0]]
    return word if 5 * ways.count(word) >= len(ways) else Counter(ways).most_common(1)[0][0]
