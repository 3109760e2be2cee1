"""Predicting a label by a vote of the members of a row's concepts, and learning how far to trust that vote."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ontostore.classify.confidence import calibration_of, cautious_share
from ontostore.classify.holding import Bits, bits_of_sets, counts_of, holding, packed
from ontostore.kinds.lattice.model import Lattice
from ontostore.kinds.lattice.placing import most_specific
from ontostore.model.calibration import Calibration
from ontostore.model.labels import labels_in
from ontostore.model.sets import Array, Sets
from ontostore.model.table import Table
from ontostore.prepare.rows import labelled_by_content, take_rows

_MOST_TRIALS = 1_024
_FEWEST_TRIALS = 256  # even where each takes long
_MOST_STEPS = 10**9  # of the trials, each of which meets every intent
# A vote is clear when this share of at least this many voters agree.
_CLEAR_SHARE = 0.9
_CLEAR_VOTERS = 5
_MOST_BITS = 2**30  # of all extents together, if they are to be kept at hand


class Vote(NamedTuple):
    label: str  # the commonest
    agreeing: int
    total: int  # the voters that have any label
    counts: Array  # for each label

    @property
    def is_clear(self) -> bool:
        return self.agreeing >= max(_CLEAR_SHARE * self.total, _CLEAR_VOTERS)


class Voters:
    """Sets of stored objects, each with a bit for every one."""

    def __init__(self, lattice: Lattice) -> None:
        table, self._count, self._intents = lattice.table, len(lattice.objects), lattice.order.intents
        assert table and table.label
        labels = labels_in(table.label)
        self.labels, self._labelled = labels.names, bits_of_sets(labels.of_rows(), len(labels.names))
        self._voting = packed([~table.label.missing], self._count)[0]
        crosses = [column for column in table.columns if column.kind == "cross"]
        self._saying_no = packed((column.values == 0 for column in crosses), self._count)
        self._having = bits_of_sets(lattice.context.rows, len(lattice.attributes))
        self._extents: Bits | None = None

    def having(self, attributes: Array) -> Bits:
        return holding(Sets.joined([attributes]), self._having, self._count)[0]

    def members(self, concepts: Sets) -> Iterator[Bits]:
        """For each set of concepts, the objects that are in any."""
        intents = self._intents
        if (
            self._extents is None
            and len(intents) < 4 * len(concepts.members)
            and len(intents) * self._count < _MOST_BITS
        ):
            self._extents = holding(intents, self._having, self._count)
        for own in concepts:
            known = self._extents
            extents = (
                holding(intents.take(own), self._having, self._count) if known is None else known.take(own, axis=0)
            )
            yield np.bitwise_or.reduce(extents)

    def vote(self, objects: Bits) -> Vote | None:
        if not (total := int(counts_of(self._voting & objects))):
            return None
        counts = counts_of(self._labelled & objects)
        return Vote(self.labels[winner := counts.argmax()], int(counts[winner]), total, counts)

    def vote_of_alike(self, members: Bits, noes: Array) -> Vote | None:
        """A no gives no attribute, so the concepts cannot tell it from a gap. The vote can."""
        of_all = self.vote(members)
        vote = self.vote(members & np.bitwise_and.reduce(self._saying_no[noes])) if len(noes) else None
        if not (vote and of_all):
            return of_all
        # A few of the same mind must not make a clear vote of many unclear.
        is_alike = vote.label == of_all.label and vote.agreeing == vote.total
        return of_all if is_alike and of_all.is_clear and not vote.is_clear else vote


def noes_of(stored: Table, rows: Table) -> Sets:
    """For each row, the places among the stored crosses of those to which it says no."""
    given, nobody = {column.name: column.values for column in rows.columns}, np.zeros(len(rows.objects), bool)
    noes = [given[each.name] == 0 if each.name in given else nobody for each in stored.columns if each.kind == "cross"]
    return Sets.from_dense(np.array(noes, bool).reshape(-1, len(nobody)).T)


def calibration_for(lattice: Lattice) -> Calibration | None:
    """From some stored rows, each classified in the lattice of the others."""
    if not (lattice.table and (label := lattice.table.label)):
        return None
    most = min(max(_MOST_STEPS // (len(lattice.order.intents.members) + 1), _FEWEST_TRIALS), _MOST_TRIALS)
    rows, voters = labelled_by_content(lattice.table, label, most), Voters(lattice)
    placed = most_specific(lattice, lattice.context.rows.take(rows), left_out=True)
    scores, right = [], []
    noes = noes_of(lattice.table, take_rows(lattice.table, rows))
    for row, members, own_noes in zip(rows.tolist(), voters.members(placed), noes, strict=True):
        members[row >> 6] &= ~np.uint64(1 << (row & 63))
        if vote := voters.vote_of_alike(members, own_noes):
            scores.append(cautious_share(vote.agreeing, vote.total))
            right.append(vote.label in label.level_items[label.values[row]])
    return calibration_of(scores, right)
