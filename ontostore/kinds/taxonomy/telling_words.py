"""For each label, a few words of which its rows mostly have one, and other rows mostly none."""

from collections.abc import Iterator, Sequence

import numpy as np

from ontostore.kinds.taxonomy.facets import Facet, Option
from ontostore.kinds.taxonomy.texts import MOST_RULE_WORDS
from ontostore.model.sets import Array

_LEAST_ROWS = 3  # with the label, that a word must add
_LEAST_PRECISION = 0.6  # of the rows that it adds, counting one more without the label
_MOST_CANDIDATES = 200


def telling_words(facet: Facet, rows: Array, labels: Sequence[Array], known: Array) -> Iterator[Option]:
    """`labels` and `known` are masks over the rows. A label with most of the rows needs no words."""
    held, names = facet.column.row_sets(rows[known]), facet.text.words
    holders = held.transposed(len(names))
    needed = np.maximum(_LEAST_ROWS, _LEAST_PRECISION * (holders.sizes + 1))
    for label in (each[known] for each in labels):
        if 2 * label.sum() > len(label) and len(labels) > 2:
            continue
        hits = np.bincount(held.take(np.flatnonzero(label)).members, minlength=len(names))
        likely = np.flatnonzero((hits >= needed) & facet.text.is_subject)
        candidates = likely[np.argsort(-hits[likely], kind="stable")][:_MOST_CANDIDATES]
        theirs, loose, words = holders.take(candidates), np.ones(len(label), bool), list[str]()
        while len(candidates) and len(words) < MOST_RULE_WORDS:
            right, added = theirs.count_in(loose & label), theirs.count_in(loose)
            gains = (2 * right - added) * (right >= _LEAST_ROWS) * (right >= _LEAST_PRECISION * (added + 1))
            if gains[best := int(gains.argmax())] <= 0:
                break
            words.append(names[candidates[best]])
            loose[theirs[best]] = False
        if words:
            yield facet.option(facet.one_of(words), rows)
