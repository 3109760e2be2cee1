"""What speaks for filing a row in a concept: the filed rows that resemble it, and the concept's own names."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ontostore.model.sets import Array, Sets
from ontostore.similarity.word_vectors import rarities

_NEIGHBOURS = 30
_MOST_OF_A_NAME = 0.5
_CANDIDATES = 6  # concepts, by each kind of evidence
_MOST_TRAITS = 48  # of a row, by which its neighbours are found
_MOST_HOLDERS = 1_000  # of one trait. Through a commoner one only a sample of the rows is reached


def largest(matrix: csr_array, count: int) -> csr_array:
    """Each row with only its largest entries."""
    sizes = np.diff(matrix.indptr)
    if (width := int(sizes.max(initial=0))) <= count:
        return matrix
    padded = np.zeros((len(sizes), width), np.float32)
    padded[np.arange(width) < sizes[:, None]] = -matrix.data
    places = np.argpartition(padded, count, axis=1)[:, :count]
    chosen = (matrix.indptr[:-1, None] + places)[(kept := places < sizes[:, None])]
    offsets = np.append(0, np.cumsum(kept.sum(axis=1)))
    return csr_array((matrix.data[chosen], matrix.indices[chosen], offsets), matrix.shape)


def _with_data(matrix: csr_array, data: Array) -> csr_array:
    return csr_array((data.astype(np.float32), matrix.indices, matrix.indptr), matrix.shape)


def _of_rows(matrix: csr_array, values: Array) -> Array:
    """A value of each row, for each of its entries."""
    return np.repeat(values, np.diff(matrix.indptr))


def _scaled(matrix: csr_array, weights: Array | None = None, power: int = 2) -> csr_array:
    """With its columns weighed, and each row of length 1."""
    data = matrix.data if weights is None else matrix.data * weights[matrix.indices]
    lengths = _with_data(matrix, data**power).sum(axis=1) ** (1 / power)
    return _with_data(matrix, data / _of_rows(matrix, np.maximum(lengths, 1e-9)))


def _at(matrix: csr_array, pairs: Sets) -> Array:
    if not len(pairs.members):
        return np.zeros(0, np.float32)
    matrix.sort_indices()
    return np.asarray(matrix[pairs.owners, pairs.members]).ravel()


class Names:
    """The labels and synonyms of the concepts, by their stems. A row covers a name as far as it has those."""

    def __init__(self, texts: Sequence[str], owners: Array, stems: Sets, stored: csr_array) -> None:
        self.texts, self.owners = texts, owners
        names = stems.matrix(stored.shape[1])
        weights = rarities(names.sum(axis=0), len(texts)) + rarities(stored.sum(axis=0), stored.shape[0]) + 1
        self._shares = _scaled(names, weights, power=1).T.tocsr()
        self._masses = names @ weights / weights.max(initial=1)

    def covered(self, rows: csr_array) -> csr_array:
        """For each row, how far it covers the names that it comes nearest to."""
        shares = rows @ self._shares
        shares.data *= shares.data >= _MOST_OF_A_NAME
        shares.eliminate_zeros()
        best = largest(_with_data(shares, shares.data**3 * np.sqrt(self._masses[shares.indices])), 4 * _CANDIDATES)
        return _with_data(best, (best.data / np.sqrt(self._masses[best.indices])) ** (1 / 3))

    def scores(self, covered: csr_array, concepts: int) -> tuple[csr_array, csr_array]:
        """By the best name of each concept: how well it is covered, and how much a wholly covered one says."""
        keys = _of_rows(covered, np.arange(covered.shape[0])) << 32 | self.owners[covered.indices]
        pairs = Sets.from_keys(keys, covered.shape[0])
        places, best = np.searchsorted(pairs.keys, keys), np.zeros((2, len(pairs.members)), np.float32)
        np.maximum.at(best[0], places, covered.data**2)
        np.maximum.at(best[1], places, (covered.data > 0.99) * np.sqrt(self._masses[covered.indices]))
        shape = pairs.matrix(concepts)
        return _with_data(shape, best[0]), _with_data(shape, best[1])


class Weighed(NamedTuple):
    candidates: Sets  # for each row, concepts
    signs: Array  # a line for each candidate, with a column for each kind of evidence
    neighbours: csr_array  # how like each filed row each row is
    covered: csr_array


class Evidence:
    """From the traits of some rows, and the concepts that they are filed in."""

    def __init__(self, traits: csr_array, filed: csr_array, names: Names) -> None:
        self._filed, self._names, holders = filed, names, traits.sum(axis=0)
        self._sizes = filed.sum(axis=0)
        together = (traits.T @ filed).tocsr()
        # The chance that two rows with a trait share a concept says how much that trait tells.
        agreeing = _with_data(together, together.data * (together.data - 1)).sum(axis=1)
        usual = ((self._sizes / max(1, traits.shape[0])) ** 2).sum()
        told = ((agreeing + 1.5 * (usual + 0.2)) / (holders * (holders - 1) + 1.5)).clip(0.01, 1)
        self.weights = rarities(holders, traits.shape[0] + 1) * np.sqrt(told) * (holders > 0)
        vectors = _scaled(traits, self.weights)
        self._centres = _scaled((filed.T @ vectors).tocsr()).T.tocsr()
        self._chances = _with_data(together, together.data / _of_rows(together, holders + 1))
        self._vectors = vectors.T.tocsr()
        places = np.arange(self._vectors.nnz) - _of_rows(self._vectors, self._vectors.indptr[:-1])
        self._vectors.data *= places % _of_rows(self._vectors, np.ceil(holders / _MOST_HOLDERS).astype(int)) == 0
        self._vectors.eliminate_zeros()

    def weigh(self, rows: csr_array, wanted: Sets | None = None) -> Weighed:
        """`wanted` are concepts to weigh for each row, whatever speaks for them."""
        vectors, count = _scaled(rows, self.weights), rows.shape[0]
        neighbours = largest(largest(vectors, _MOST_TRAITS) @ self._vectors, _NEIGHBOURS)
        covered = self._names.covered(rows)
        votes = [_scaled(_with_data(neighbours, neighbours.data**power), power=1) @ self._filed for power in (2, 8)]
        scores = [
            *votes,
            vectors @ self._centres,
            _scaled(rows, self.weights, power=1) @ self._chances,
            *self._names.scores(covered, self._filed.shape[1]),
        ]
        candidates = wanted or Sets.empty(count)
        for best in (largest(each, _CANDIDATES) for each in (scores[0], scores[2], scores[4] + scores[5])):
            candidates |= Sets(best.indptr.astype(np.int64), best.indices.astype(np.int32))
        owners, signs = candidates.owners, []
        sure = np.log1p(-self._chances.data)
        scores.append(rows @ _with_data(self._chances, sure**2))
        for values in (_at(each, candidates) for each in scores):
            best = np.zeros(count, np.float32)
            np.maximum.at(best, owners, values)
            signs += [np.sqrt(values), values / np.maximum(best[owners], 1e-9), np.sqrt(best[owners])]
        nearest = neighbours.max(axis=1).toarray().ravel()[owners] if neighbours.shape[1] else np.zeros(len(owners))
        sizes = self._sizes[candidates.members]
        signs += [nearest * signs[3] ** 2, nearest, np.log1p(sizes) / 4, sizes == 0, np.ones(len(owners))]
        return Weighed(candidates, np.column_stack(signs), neighbours, covered)
