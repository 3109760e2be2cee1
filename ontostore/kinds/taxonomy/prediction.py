"""The chance of each label for a row, from the concepts that it is in."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ontostore.classify.holding import in_no_child, mask_of
from ontostore.conditions.evaluation import certain_members, possible_members
from ontostore.conditions.rules import Rule
from ontostore.kinds.taxonomy.members import members_of
from ontostore.kinds.taxonomy.order import ancestors_of, parents_of
from ontostore.model.sets import Array
from ontostore.model.table import Column, Table

# As how many rows a concept's parents count in its shares, and its children's for a row that fits none of them.
_PARENTS_SAY = 1
_CHILDRENS_SAY = 5
_CELLS = 2**22


class Evidence(NamedTuple):
    """All that prediction needs of the stored rows: two counts for each concept and label."""

    labels: tuple[str, ...]
    members: Array  # the concept's members with that label
    rest: Array  # those of them that are in none of its children


def evidence_of(rules: Sequence[Rule], table: Table, label: Column) -> Evidence:
    labels = label.words
    numbers = {word: number for number, word in enumerate(labels)}
    codes = np.array([*(numbers.get(level, len(labels)) for level in label.levels), len(labels)])[label.values]
    members, rest = np.zeros((2, len(rules), len(labels)), np.int64)
    holds = members_of(rules, table)
    for counts, bits in ((members, holds), (rest, in_no_child(holds, parents_of(rules).transposed(len(rules))))):
        for concept, line in enumerate(bits):
            counts[concept] = np.bincount(codes[np.flatnonzero(mask_of(line, len(codes)))], minlength=len(labels) + 1)[
                :-1
            ]
    return Evidence(labels, members, rest)


def label_shares(rules: Sequence[Rule], evidence: Evidence, certain: Array, possible: Array) -> Array:
    """Rows by labels, each row summing to 1, from two boolean matrices of rows by concepts.

    A row takes the mean answer of the children that it is certainly in. Where there is none, it takes the labels of
    the stored rows that fitted no child either, and as far as those are few, the answers of its possible children.
    """
    parents = parents_of(rules)
    children = parents.transposed(len(rules))
    downwards = np.argsort(ancestors_of(rules).sum(axis=1), kind="stable")
    sizes = evidence.members.sum(axis=1)
    usual = np.zeros(evidence.members.shape)
    for concept in downwards:
        above = usual[parents[concept]].mean(axis=0) if len(parents[concept]) else 1 / len(evidence.labels)
        usual[concept] = (evidence.members[concept] + _PARENTS_SAY * above) / (sizes[concept] + _PARENTS_SAY)

    def answers(certain: Array, possible: Array) -> Array:
        shares = np.empty((len(rules), len(certain), len(evidence.labels)))
        for concept in downwards[::-1]:
            below, rest = children[concept], evidence.rest[concept]
            shares[concept] = usual[concept]
            if len(below):
                guess = _mean(shares[below], possible[:, below] * sizes[below], shares[concept])
                unplaced = (rest + _CHILDRENS_SAY * guess) / (rest.sum() + _CHILDRENS_SAY)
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
