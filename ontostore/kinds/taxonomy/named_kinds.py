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
    column = text.column
    counts = column.word_counts(rows)
    # Chairs are no kind of "Chairs", but soups are one of "Soups and sauces".
    said = [] if _LIST.search(name) else words_in(name)
    common = np.flatnonzero(counts >= _LEAST_TEXTS).tolist()
    repeating = [word for word in common if any(are_forms(text.words[word], each) for each in said)]
    shared = np.union1d(np.flatnonzero(counts >= _BULK * len(rows)), repeating)
    heads, here = text.heads(rows, shared), text.head_counts(rows, shared)
    elsewhere = text.head_counts(np.setdiff1d(np.arange(len(column.values)), rows), shared)
    found = [Kinds([], 0)]
    for end in (1, 0):
        kinds, named, taken = list[list[str]](), np.zeros(len(rows), bool), np.zeros(len(rows), bool)
        likely = np.flatnonzero(here[end])
        for forms in forms_of(
            [text.words[word] for word in likely[np.argsort(-here[end][likely], kind="stable")][:40]]
        ):
            words = [column.vocabulary[form] for form in forms]
            own, members = np.isin(heads[end], words), np.isin(column.values[rows], column.levels_with(forms))
            is_large = own.mean() >= _LEAST_SHARE and len(np.unique(variety[own])) >= _LEAST_TEXTS
            is_name = own.sum() >= max(_NAMING * members.sum(), _AT_HOME * (own.sum() + elsewhere[end][words].sum()))
            is_apart = members.mean() < _BULK and taken[members].mean() <= _OVERLAP
            if is_large and is_name and is_apart and len(kinds) < _MOST_KINDS:
                kinds.append(forms)
                named, taken = named | own, taken | members
        if len(kinds) > 1 and named.mean() >= _COVERED:
            found.append(Kinds(kinds, float(named.mean())))
    return max(found, key=lambda each: each.covered)
