"""A space in which rows lie close if their texts are about the same thing, and what each word says in it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from ontostore.kinds.taxonomy.texts import Text
from ontostore.model.sets import Array, Sets, offsets_of
from ontostore.similarity.word_vectors import rarities, unit_vectors
from ontostore.threads import side_by_side

_PHRASE = 0.6  # of the rows with either of two words, the share that has both, as with "open" and "source"
# The rows are grouped once for each of these numbers of groups, and rows are close if they often fall together.
_GROUPS = (6, 9, 12, 15, 18, 22, 26, 30, 36, 42, 50, 64)
_ROWS_A_GROUP = 8
# The share that a row gives its likeliest group, round by round. It rises slowly, so that broad subjects form first.
_SHARPNESS = np.linspace(0.25, 0.75, 20)
_SMOOTHING = 0.1
_DIMENSIONS = 50


class Meanings(NamedTuple):
    """For each of some words, what the other words of its rows say."""

    agreement: Array  # the mean cosine between two such rows: near 0 for "the" and "simple", and 0.5 for "font"
    directions: Array  # of length 1


class WordSpace:
    def __init__(self, texts: Sequence[Text], rows: Array) -> None:
        self._openings = {text: text.openings.take(rows) for text in texts}
        stems = np.unique(np.concatenate([text.stems for text in texts]), return_inverse=True)[1]
        by_text = np.split(stems, offsets_of([len(text.stems) for text in texts])[1:-1])
        self._stems = dict(zip(texts, by_text, strict=True))
        owners = np.concatenate([self._openings[text].owners for text in texts])
        used = np.concatenate([self._stems[text][self._openings[text].members] for text in texts])
        self._terms = _terms_of(marks(owners, used, (len(rows), stems.max() + 1)))
        self._bags = marks(owners, self._terms[used], (len(rows), self._terms.max() + 1))
        self._counts = self._bags.sum(axis=0)
        self._weights = (rarities(self._counts, len(rows)) * (self._counts > 1)).astype(np.float32)
        self.points = _points(unit_vectors(Sets(self._bags.indptr, self._bags.indices), self._weights))

    def meanings(self, text: Text, words: Array) -> Meanings:
        """A word is judged without itself, and a row without its own say, or else every word would prove itself."""
        shares = self._weights / np.maximum(self._counts - 1, 1)
        sums = (self._bags.T @ self.points) * shares[:, None]
        whole = self._bags @ sums - (self._bags @ shares)[:, None] * self.points
        opening = self._openings[text]
        uses = opening.keeping(np.isin(opening.members, words))
        rows, terms = uses.owners, self._terms[self._stems[text][uses.members]]
        rest = _unit(whole[rows] - sums[terms] + shares[terms, None] * self.points[rows])
        by_word = marks(np.searchsorted(words, uses.members), np.arange(len(rows)), (len(words), len(rows)))
        totals, counts = by_word @ rest, by_word.sum(axis=1)
        between_rows = (totals**2).sum(axis=1) - by_word @ (rest**2).sum(axis=1)
        return Meanings(between_rows / np.maximum(counts * (counts - 1), 1), _unit(totals))


def marks(rows: Array, columns: Array, shape: tuple[int, int]) -> csr_array:
    """A matrix with 1 at these places, which may repeat."""
    matrix = csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape)
    matrix.data[:] = 1
    return matrix


def _terms_of(bags: csr_array) -> Array:
    """For each stem, the number of its term. The stems of a fixed phrase are one term, as they say one thing."""
    pairs = (bags.T @ bags).tocoo()
    counts = pairs.diagonal()
    together = (pairs.data >= 4) & (pairs.data > _PHRASE * np.maximum(counts[pairs.row], counts[pairs.col]))
    return connected_components(marks(pairs.row[together], pairs.col[together], pairs.shape), directed=False)[1]


def _points(vectors: csr_array) -> Array:
    vectors.eliminate_zeros()
    most = max(vectors.shape[0] // _ROWS_A_GROUP, _GROUPS[0])
    runs = range(len(_GROUPS))
    shares = np.hstack(
        side_by_side(lambda run: _mixture(vectors, min(_GROUPS[run], most), run), runs, 10 * vectors.nnz)
    )
    shares -= shares.mean(axis=0)
    points = _unit(shares @ np.linalg.eigh(shares.T @ shares)[1][:, -_DIMENSIONS:])
    return points * (np.diff(vectors.indptr) > 0)[:, None]


def _mixture(vectors: csr_array, count: int, seed: int) -> Array:
    """Each row's share in `count` groups with words of their own, by the words of the groups' other rows."""
    entries = vectors.tocoo()
    by_row = csr_array((entries.data, np.arange(entries.nnz), vectors.indptr), (vectors.shape[0], entries.nnz))
    by_term, lengths = vectors.T.tocsr(), vectors.sum(axis=1)[:, None]
    unseen = _SMOOTHING * max(len(np.unique(entries.col)), 1)
    shares = np.random.default_rng(seed).dirichlet(np.full(count, 0.1), vectors.shape[0]).astype(np.float32)
    steepness = 2.0
    for sharpness in _SHARPNESS.tolist():
        uses = by_term @ shares
        others = uses[entries.col] + _SMOOTHING
        others -= entries.data[:, None] * shares[entries.row]
        fits = by_row @ np.log(others, out=others) - lengths * np.log(uses.sum(axis=0) + unseen)
        fits -= fits.max(axis=1, keepdims=True)
        for _ in range(3):
            totals = (odds := np.exp(fits * steepness)).sum(axis=1, keepdims=True)
            steepness = min(steepness * sharpness / float(np.mean(1 / totals)), 20)
        shares = 0.3 * shares + 0.7 * odds / totals
    return shares


def _unit(vectors: Array) -> Array:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors / np.where(lengths > 1e-4, lengths, np.inf)
