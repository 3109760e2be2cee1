"""The chance of each label for a row, from the concepts that it is in."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from ontostore.classify.forecast import Forecast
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


def forecast_of(rules: Sequence[Rule], evidence: Evidence) -> Forecast:
    parents = parents_of(rules)
    downwards = np.argsort(ancestors_of(rules).sum(axis=1), kind="stable")
    members, sizes = evidence.members[:, :-1], evidence.members[:, -1]
    usual = np.zeros(members.shape)
    for concept in downwards:
        above = usual[parents[concept]].mean(axis=0) if len(parents[concept]) else 1 / len(evidence.labels)
        usual[concept] = (members[concept] + _PARENTS_SAY * above) / (sizes[concept] + _PARENTS_SAY)
    voices = evidence.rest[:, -1] + _CHILDRENS_SAY
    says = usual, evidence.rest[:, :-1] / voices[:, None], _CHILDRENS_SAY / voices
    return Forecast(evidence.labels, list(rules), parents.transposed(len(rules)), downwards, sizes, *says)


def shares_for(rules: Sequence[Rule], evidence: Evidence, rows: Table) -> Array:
    """`Forecast.shares` for a table in memory."""
    certain, possible = (
        np.array([test(rule, rows) for rule in rules]).T for test in (certain_members, possible_members)
    )
    return forecast_of(rules, evidence).shares(certain, possible)
