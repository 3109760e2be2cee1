"""Predicting a label by a vote of the members of a row's concepts, and learning how far to trust that vote."""

from collections.abc import Iterator

import numpy as np

from ontostore.classify.confidence import calibration_of, cautious_share
from ontostore.classify.holding import Bits, bits_of_sets, counts_of, holding, packed
from ontostore.kinds.lattice.model import Lattice
from ontostore.kinds.lattice.placing import most_specific
from ontostore.model.calibration import Calibration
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


def _is_clear(votes: dict[str, int]) -> bool:
    return max(votes.values(), default=0) >= max(_CLEAR_SHARE * sum(votes.values()), _CLEAR_VOTERS)


class Voters:
    """Sets of stored objects, each with a bit for every one."""

    def __init__(self, lattice: Lattice) -> None:
        table, self._count, self._intents = lattice.table, len(lattice.objects), lattice.order.intents
        assert table and table.label
        self._labels, codes = table.label.levels, table.label.values
        self._labelled = packed((codes == code for code in range(len(self._labels))), self._count)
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

    def votes(self, objects: Bits) -> dict[str, int]:
        """How many of the objects have each label, commonest first."""
        counts = counts_of(self._labelled & objects)
        ranked = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist()
        return {self._labels[code]: int(counts[code]) for code in ranked}

    def votes_of_alike(self, members: Bits, noes: Array) -> dict[str, int]:
        """A no gives no attribute, so the concepts cannot tell it from a gap. The vote can."""
        of_all = self.votes(members)
        votes = self.votes(members & np.bitwise_and.reduce(self._saying_no[noes])) if len(noes) else of_all
        # A few of the same mind must not make a clear vote of many unclear.
        is_drowned = _is_clear(of_all) and list(votes) == list(of_all)[:1] and not _is_clear(votes)
        return of_all if is_drowned or not votes else votes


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
        if votes := voters.votes_of_alike(members, own_noes):
            winner = next(iter(votes))
            scores.append(cautious_share(votes[winner], sum(votes.values())))
            right.append(winner == label.levels[label.values[row]])
    return calibration_of(scores, right)
