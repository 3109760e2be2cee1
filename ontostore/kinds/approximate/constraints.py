"""Background knowledge (Example 4.1 and Remark 4.1): which concepts an ontology may have."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ontostore.errors import InputError, not_found
from ontostore.kinds.approximate.matrices import Family, sizes
from ontostore.kinds.approximate.pairs import Pairs
from ontostore.model.knowledge import Constraint, Knowledge
from ontostore.model.sets import Array
from ontostore.model.space import ROUNDING
from ontostore.text.names import clean_name

_TERM = re.compile(r"(not )?(?:(certainly|possibly) )?(.*)")


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The named concepts that constraints speak of, as masks over the objects."""

    neighbours: Family
    sets: Mapping[str, Array]
    pairs: Mapping[str, tuple[Array, Array]]

    def meaning(self, term: str) -> Array:
        term = clean_name(term)
        match = None if term in self.sets else _TERM.fullmatch(term)
        negated, mode, name = match.groups() if match else (None, None, term)
        if name in self.sets:
            inside = self.neighbours @ self.sets[name].astype(np.int32)
            meanings = {None: self.sets[name], "certainly": inside == sizes(self.neighbours), "possibly": inside > 0}
        elif name in self.pairs:
            if mode is None:
                raise InputError(f"{name!r} is a pair of sets. Write 'certainly {name}' or 'possibly {name}'.")
            meanings = dict(zip(("certainly", "possibly"), self.pairs[name], strict=True))
        else:
            missing = not_found("named set", name, [*self.sets, *self.pairs])
            raise InputError(f"In the constraint term {term!r}: {missing} Name sets under [knowledge.sets].")
        return ~meanings[mode] if negated else meanings[mode]


def allowed(pairs: Pairs, knowledge: Knowledge, vocabulary: Vocabulary) -> Pairs:
    """The pairs that satisfy every constraint and measure, with the top and the bottom."""
    lower, upper = sizes(pairs.lower), sizes(pairs.upper)
    kept = (lower >= (knowledge.min_size or 0)) & (lower >= (knowledge.min_accuracy or 0) * upper - ROUNDING)
    if knowledge.max_size is not None:
        kept &= upper <= knowledge.max_size
    for constraint in knowledge.constraints:
        kept &= _satisfied(pairs, constraint, vocabulary)
    kept |= (upper == 0) | (lower == pairs.lower.shape[1])
    return pairs if kept.all() else pairs.take(np.flatnonzero(kept))


def _satisfied(pairs: Pairs, constraint: Constraint, vocabulary: Vocabulary) -> Array:
    among = constraint.among or ("upper" if constraint.apart else "lower")
    members = pairs.lower if among == "lower" else pairs.upper
    terms = [*constraint.no, *constraint.every, *constraint.some, *constraint.apart]
    meanings = np.array([vocabulary.meaning(term) for term in terms], np.int32)
    if constraint.apart:
        return np.count_nonzero(members @ meanings.T, axis=1) <= 1
    witnesses = members @ meanings.min(axis=0)
    return witnesses == 0 if constraint.no else witnesses > 0 if constraint.some else witnesses == sizes(members)
