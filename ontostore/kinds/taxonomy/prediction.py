"""The chance of each label for a row, from the concepts that it is in."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from ontostore.classify.holding import Bits, in_no_child, mask_of
from ontostore.conditions.evaluation import certain_members, possible_members
from ontostore.conditions.rules import Rule
from ontostore.kinds.taxonomy.members import members_of
from ontostore.kinds.taxonomy.order import ancestors_of, parents_of
from ontostore.model.labels import labels_in
from ontostore.model.sets import Array
from ontostore.model.table import Column, Table
from ontostore.text.formatting import in_reading_order

# As how many rows a concept's parents count in its shares, and its children's for a row that fits none of them.
_PARENTS_SAY = 1
_CHILDRENS_SAY = 5
_CELLS = 2**22


class Evidence(NamedTuple):
    """All that prediction needs of the stored rows. Each line counts the rows with each label, and last with any."""

    labels: tuple[str, ...]
    members: Array  # a line for each concept's members
    rest: Array  # and for those of them that are in none of its children


def evidence_of(rules: Sequence[Rule], table: Table, label: Column) -> Evidence:
    labels, known = labels_in(label), ~label.missing
    used = in_reading_order(compress(labels.names, labels.counts()))
    places = list(map({name: place for place, name in enumerate(labels.names)}.__getitem__, used))
    holds = members_of(rules, table)

    def counted(bits: Bits) -> Array:
        groups = (np.flatnonzero(mask_of(line, len(known)) & known) for line in bits)
        return np.array([np.append(labels.counts(rows)[places], len(rows)) for rows in groups])

    return Evidence(tuple(used), counted(holds), counted(in_no_child(holds, parents_of(rules).transposed(len(rules)))))


def label_shares(rules: Sequence[Rule], evidence: Evidence, certain: Array, possible: Array) -> Array:
    """Rows by labels, with the chance that the row has the label, from two boolean matrices of rows by concepts.

    A row takes the mean answer of the children that it is certainly in. Where there is none, it takes the labels of
    the stored rows that fitted no child either, and as far as those are few, the answers of its possible children.
    """
    parents = parents_of(rules)
    children = parents.transposed(len(rules))
    downwards = np.argsort(ancestors_of(rules).sum(axis=1), kind="stable")
    members, sizes = evidence.members[:, :-1], evidence.members[:, -1]
    usual = np.zeros(members.shape)
    for concept in downwards:
        above = usual[parents[concept]].mean(axis=0) if len(parents[concept]) else 1 / len(evidence.labels)
        usual[concept] = (members[concept] + _PARENTS_SAY * above) / (sizes[concept] + _PARENTS_SAY)

    def answers(certain: Array, possible: Array) -> Array:
        shares = np.empty((len(rules), len(certain), len(evidence.labels)))
        for concept in downwards[::-1]:
            below, rest = children[concept], evidence.rest[concept]
            shares[concept] = usual[concept]
            if len(below):
                guess = _mean(shares[below], possible[:, below] * sizes[below], shares[concept])
                unplaced = (rest[:-1] + _CHILDRENS_SAY * guess) / (rest[-1] + _CHILDRENS_SAY)
                shares[concept] = _mean(shares[below], certain[:, below] * (sizes[below] > 0), unplaced)
        return shares[downwards[0]].copy()

    step = max(1, _CELLS // usual.size)
    starts = range(0, max(len(certain), 1), step)
    return np.vstack([answers(certain[start : start + step], possible[start : start + step]) for start in starts])


def shares_for(rules: Sequence[Rule], evidence: Evidence, rows: Table) -> Array:
    """`label_shares` for a table in memory."""
    certain, possible = (
        np.array([test(rule, rows) for rule in rules]).T for test in (certain_members, possible_members)
    )
    return label_shares(rules, evidence, certain, possible)


def _mean(shares: Array, weights: Array, otherwise: Array) -> Array:
    totals = weights.sum(axis=1, keepdims=True)
    return np.where(totals > 0, np.einsum("crl,rc->rl", shares, weights) / np.maximum(totals, 1), otherwise)
