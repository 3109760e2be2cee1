"""The texts of rows as sparse vectors, in which a rare word counts for more than a common one (TF-IDF)."""

from typing import TYPE_CHECKING

import numpy as np

from ontostore.model.sets import Array, Sets

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def rarities(counts: Array, rows: int) -> Array:
    """The weight of each word, from the number of rows that have it."""
    return np.log((1 + rows) / (1 + counts))


def unit_vectors(words: Sets, weights: Array) -> "csr_array":
    """A row of length 1 for each set of words, or of length 0 if none has a weight."""
    from scipy.sparse import csr_array

    entries = weights[words.members]
    lengths = np.sqrt(np.bincount(words.owners, entries**2, len(words)))
    entries = entries / np.repeat(np.where(lengths > 0, lengths, 1), words.sizes)
    return csr_array((entries.astype(np.float32), words.members, words.offsets), (len(words), len(weights)))
