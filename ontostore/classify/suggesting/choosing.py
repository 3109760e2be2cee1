"""Which of a row's candidates are worth suggesting, given their places in the hierarchy."""

from typing import NamedTuple

import numpy as np

from ontostore.model.sets import Array, Sets

_MOST = 5
_LEAST = 0.05  # score, for any suggestion but the first
# Children cannot be told apart if together they are this likely, and none has this share of that.
_TOGETHER, _LEADING = 0.7, 0.6
_MUCH_LIKELIER = 1.3

# Each of these sorts of suggestion has a calibration of its own.
SORTS = FIRST, FURTHER, FOR_ITS_CHILDREN = range(3)


class Chosen(NamedTuple):
    concepts: Sets  # for each row, the likeliest first
    scores: Array
    sorts: Array


def chosen(candidates: Sets, scores: Array, parents: Sets) -> Chosen:
    candidates, scores, is_parent = _with_parents(candidates, scores, parents)
    scores = scores * _is_specific(candidates, scores, parents)
    order = np.lexsort((-scores, candidates.owners))
    ranks = np.arange(len(order)) - candidates.offsets[candidates.owners]
    kept = (ranks == 0) | ((ranks < _MOST) & (scores[order] >= _LEAST))
    sorts = np.where(is_parent[order], FOR_ITS_CHILDREN, np.where(ranks == 0, FIRST, FURTHER))
    return Chosen(Sets(candidates.offsets, candidates.members[order]).keeping(kept), scores[order][kept], sorts[kept])


def _keys_above(candidates: Sets, above: Sets) -> Array:
    return candidates.owners[above.owners].astype(np.int64) << 32 | above.members


def _with_parents(candidates: Sets, scores: Array, parents: Sets) -> tuple[Sets, Array, Array]:
    """Where the children of a concept cannot be told apart, it is itself the most specific answer."""
    above = parents.take(candidates.members)
    keys, places = np.unique(_keys_above(candidates, above), return_inverse=True)
    together, leading = np.bincount(places, scores[above.owners], len(keys)).clip(max=1), np.zeros(len(keys))
    np.maximum.at(leading, places, scores[above.owners])
    is_answer = (keys.astype(np.int32) > 0) & (together >= _TOGETHER) & (leading < _LEADING * together)
    joined = Sets.from_keys(np.append(candidates.keys, keys[is_answer]), len(candidates))
    own, summed = np.zeros((2, len(joined.members)))
    own[np.searchsorted(joined.keys, candidates.keys)] = scores
    summed[np.searchsorted(joined.keys, keys[is_answer])] = together[is_answer]
    return joined, np.maximum(own, summed), summed > own


def _is_specific(candidates: Sets, scores: Array, parents: Sets) -> Array:
    """A concept is worth suggesting beside one below it only if it is much likelier."""
    above = Sets.singles(candidates.members).reached(parents)
    keys, below = _keys_above(candidates, above), np.zeros(len(scores))
    is_candidate = np.isin(keys, candidates.keys)
    np.maximum.at(below, np.searchsorted(candidates.keys, keys[is_candidate]), scores[above.owners[is_candidate]])
    return scores > _MUCH_LIKELIER * below
