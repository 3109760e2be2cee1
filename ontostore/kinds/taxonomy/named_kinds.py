"""The kinds that the titles of a concept's members name: soups, sauces and gravies, or stools and armchairs."""

import re
from typing import NamedTuple

import numpy as np

from ontostore.conditions.topic_names import are_forms, forms_of
from ontostore.kinds.taxonomy.texts import Text
from ontostore.model.sets import Array
from ontostore.text.tokens import words_in

_LIST = re.compile(r"[,&/+]| (and|und|et|y|e|en|и) ")
_MOST_KINDS = 10
_LEAST_TEXTS, _LEAST_SHARE = 5, 0.025  # for a kind: different texts, and share of the parent
_BULK = 0.8  # A word with this share of the parent says nothing more.
_NAMING = 0.5  # of the parent's rows with a word, the share in which it names the thing
_AT_HOME = 0.35  # of all rows that a word names, the share in the parent. "Kit" and "tool" are no kinds of one thing.
_OVERLAP = 0.25  # of a kind, that may be in larger ones
_COVERED = 0.4  # of the parent. A few kinds among much else are no answer to "what is there?"


class Kinds(NamedTuple):
    words: list[list[str]]  # the forms of one word each
    covered: float


def named_kinds(text: Text, rows: Array, variety: Array, name: str) -> Kinds:
    """Rows with the same number in `variety` are variants of one thing, and count once. `name` is the parent's."""
    passed = _said_already(text, rows, name)
    found = [_kinds_at(end, text, rows, variety, passed) for end in text.naming_ends]
    best = max(found, key=lambda each: each.covered * (len(each.words) > 1))
    return best if len(best.words) > 1 and best.covered >= _COVERED else Kinds([], 0)


def _said_already(text: Text, rows: Array, name: str) -> Array:
    """Chairs are no kind of "Chairs", but soups are one of "Soups and sauces"."""
    counts, said = text.column.word_counts(rows), [] if _LIST.search(name) else words_in(name)
    common = np.flatnonzero(counts >= _LEAST_TEXTS).tolist()
    repeating = [word for word in common if any(are_forms(text.words[word], each) for each in said)]
    return np.union1d(np.flatnonzero(counts >= _BULK * len(rows)), repeating)


def _kinds_at(end: int, text: Text, rows: Array, variety: Array, passed: Array) -> Kinds:
    column, heads = text.column, text.heads(rows, passed)[end]
    words, counts = np.unique(heads[heads >= 0], return_counts=True)
    kinds, named, taken = list[list[str]](), np.zeros(len(rows), bool), np.zeros(len(rows), bool)
    for forms in forms_of(text.words[word] for word in words[np.argsort(-counts, kind="stable")][: 4 * _MOST_KINDS]):
        own = np.isin(heads, numbers := [column.vocabulary[form] for form in forms])
        if len(kinds) == _MOST_KINDS or own.mean() < _LEAST_SHARE or len(np.unique(variety[own])) < _LEAST_TEXTS:
            continue
        has_it = np.isin(column.values, column.levels_with(forms))
        members = has_it[rows]
        if own.sum() < _NAMING * members.sum() or members.mean() >= _BULK or taken[members].mean() > _OVERLAP:
            continue
        if own.sum() >= _AT_HOME * np.isin(text.heads(np.flatnonzero(has_it), passed)[end], numbers).sum():
            kinds.append(forms)
            named, taken = named | own, taken | members
    return Kinds(kinds, float(named.mean()))
