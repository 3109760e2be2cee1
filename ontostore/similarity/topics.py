"""Texts or paths as a few dense axes, along which clusters can be sought."""

import numpy as np
from scipy.sparse import csr_array

from ontostore.model.sets import Array
from ontostore.similarity.word_vectors import unit_vectors
from ontostore.similarity.words import Words

_AXES, _SPARE = 32, 16
_ROUNDS = 3


def topic_axes(words: Words, near: Array) -> Array:
    """`[point, axis]`, each of length 1 or 0. `near` lists each point's nearest others.

    Short texts on one topic often share no word. So each vector is twice replaced by the mean of its own and its
    neighbours', and those are reduced by a randomised singular value decomposition.
    """
    vectors, count = unit_vectors(words.sets, np.sqrt(words.lexicon.masses)), len(near)
    around = np.column_stack((np.arange(count), near))
    # A neighbour that is not like it in this column tells nothing of its topic.
    starts = range(0, count, 256)
    blocks = (np.arange(start, min(start + 256, count)) for start in starts)
    alike = np.vstack([1 - words.terms(words.take(rows), around[rows]) / words.weight for rows in blocks]).clip(0)
    alike = (alike / alike.sum(axis=1, keepdims=True)).astype(np.float32)
    mean = csr_array((alike.ravel(), around.ravel(), np.arange(count + 1) * around.shape[1]), (count, count))

    def squared(axes: Array) -> Array:
        return mean @ (mean @ (vectors @ (vectors.T @ (mean.T @ (mean.T @ axes)))))

    basis = np.random.default_rng(0).standard_normal((count, min(_AXES + _SPARE, count)), np.float32)
    for _ in range(_ROUNDS):
        basis = np.linalg.qr(squared(basis))[0]
    squares, turn = np.linalg.eigh(basis.T @ squared(basis))
    axes = basis @ turn[:, -_AXES:] * np.sqrt(squares[-_AXES:].clip(0))
    return (axes / np.linalg.norm(axes, axis=1, keepdims=True).clip(1e-4)).round(4)
