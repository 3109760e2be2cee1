"""Which words of a text become the attributes of a lattice."""

import numpy as np

from ontostore.model.labels import labels_in
from ontostore.model.sets import Array, Sets
from ontostore.model.table import Column
from ontostore.text.formatting import in_reading_order

_MOST = 40
_CANDIDATES = 300
_ROWS_AT_ONCE = 8_192


def telling_words(column: Column, label: Column | None) -> list[str]:
    """Of the common words, those that say most about a row's label or else about its other words.

    "The" and "with" are common in every kind of row, so they say little, and no language needs a list of them.
    """
    counts, words = column.word_counts(), list(column.vocabulary)
    usable = np.flatnonzero((counts >= 2) & (counts < np.count_nonzero(~column.missing)))
    usable = usable[np.array([len(words[each]) > 1 or not words[each].isascii() for each in usable], bool)]
    common = np.sort(usable[np.argsort(-counts[usable], kind="stable")[:_CANDIDATES]])
    if len(common) > _MOST:
        rows = column.row_sets()
        rows = rows.keeping(np.isin(rows.members, common))
        rows = Sets(rows.offsets, np.searchsorted(common, rows.members))
        if label and len((labels := labels_in(label)).names) > 1:
            told = _told(_together(rows, len(common), labels.of_rows(), len(labels.names)), own=False)
        else:
            told = _told(_together(rows, len(common), rows, len(common)), own=True)
        told /= np.sqrt(counts[common])  # or else the commonest words would win by their numbers alone
        common = common[np.argsort(-told.round(6), kind="stable")[:_MOST]]
    return in_reading_order(words[each] for each in common)


def _together(ours: Sets, width: int, theirs: Sets, other_width: int) -> Array:
    """How many rows have each of our members together with each of theirs."""
    counts = np.zeros((width, other_width))
    for start in range(0, len(ours), _ROWS_AT_ONCE):
        left, right = (each.block(start, start + _ROWS_AT_ONCE) for each in (ours, theirs))
        counts += left.to_dense(width).T.astype(np.float32) @ right.to_dense(other_width).astype(np.float32)
    return counts


def _told(together: Array, own: bool) -> Array:
    """For each word, how far its company departs from the usual: the G statistic of its line."""
    counted = 1 - np.eye(len(together)) if own else np.ones_like(together)
    found = together * counted
    usual = found.sum(axis=0) * counted
    expected = found.sum(axis=1, keepdims=True) * usual / usual.sum(axis=1, keepdims=True).clip(min=1)
    return np.asarray((found * np.log(found.clip(min=1e-9) / expected.clip(min=1e-9))).sum(axis=1))
