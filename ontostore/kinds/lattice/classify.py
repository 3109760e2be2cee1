"""Questions to a lattice."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace

from ontostore.caching import once_for_each
from ontostore.classify.classifier import Classifier
from ontostore.classify.confidence import cautious_share
from ontostore.classify.gaps import Gaps
from ontostore.classify.placements import CERTAIN, UNKNOWN, Placements, Predictions
from ontostore.classify.texts import Texts
from ontostore.conditions.evaluation import meets
from ontostore.conditions.syntax import parse_rule
from ontostore.kinds.lattice.model import Lattice
from ontostore.kinds.lattice.placing import most_specific
from ontostore.kinds.lattice.prediction import Voters, calibration_for, noes_of
from ontostore.model.answers import EXAMPLES, Classification, Concept, Found, Matching, Narrowing
from ontostore.model.calibration import Calibration
from ontostore.model.context import Context
from ontostore.model.sets import Array, Sets, distinct
from ontostore.model.table import Table
from ontostore.prepare import apply_scaling, take_rows
from ontostore.prepare.scales import are_ranges
from ontostore.text.names import id_of, places_of

_LINKS_AT_ONCE = 500_000

_voters = once_for_each(Voters)


@once_for_each
def _calibration(lattice: Lattice) -> Calibration:
    """Format 1 stored none."""
    calibration = lattice.calibration or calibration_for(lattice)
    assert calibration
    return calibration


class LatticeClassifier(Classifier[Lattice]):
    @property
    def batch_size(self) -> int:
        """A row of a large lattice may have hundreds of most specific concepts."""
        homes = self.model.homes
        return int(np.clip(_LINKS_AT_ONCE * len(homes) // max(len(homes.members), 1), 256, 8_192))

    def attributes(self, names: list[str]) -> Classification:
        asked = [each.condition for each in self.model.meanings.attributes]
        named = self._numbers_of(names)
        paths = [asked[number] for number in named if asked[number].kind == "path"]
        above = [number for path in paths for number, each in enumerate(asked) if path.implies(each)]
        has = Sets.of([named + above])
        given = {asked[number].column for number in has[0]}
        valued = dict.fromkeys(each.column for each in asked if each.kind not in ("cross", "tags", "text"))
        left_out = [column for column in valued if column not in given]
        (answer,) = self.answers(self._placed(["1"], has, is_partial=np.array([bool(left_out)])))
        return replace(answer, left_out=left_out)

    def _numbers_of(self, names: list[str]) -> list[int]:
        """A word or a path may be typed as in a rule."""
        model, table = self.model, self.model.table
        starts = tuple(f"{name}=" for name, kind in model.schema.kinds.items() if kind in ("text", "path"))

        def spelt(name: str) -> str:
            if not (table and name.startswith(starts)) or name in model.attributes:
                return name
            rule = parse_rule(name, table, [tuple(each.condition for each in model.meanings.attributes)])
            return f"{rule[0].column}={'|'.join(rule[0].values)}" if len(rule) == 1 else name

        return places_of("attribute", map(spelt, map(str, names)), model.attributes)

    def stored_object(self, number: int) -> Classification:
        model, row = self.model, np.array([number])
        noes = self._noes(take_rows(model.table, row)) if model.table else None
        return next(self.answers(self._placed([model.objects[number]], model.context.rows.take(row), noes)))

    def place_batch(self, rows: Context | Table) -> Placements:
        if isinstance(rows, Table):
            return super().place_batch(rows)
        numbers = np.array(places_of("attribute", rows.attributes, self.model.attributes), np.int32)
        return self._placed(rows.objects, rows.rows.renumbered(numbers))

    def gaps(self, rows: Table) -> Gaps:
        """A number is unseen if no stored row has it and no interval holds it."""
        by_column, stored = self.model.meanings.by_column(), self.model.table
        earlier = {column.name: column for column in stored.columns} if stored else {}
        unseen = {}
        for column in rows.columns:
            attributes = by_column.get(column.name, [])
            if column.kind in ("number", "date") and column.name in earlier:
                if are_ranges(attributes):
                    continue
                strange = ~column.missing
                for attribute in attributes:
                    strange &= ~meets(column, attribute.condition)
                if strange.any():
                    strange &= ~np.isin(column.values, earlier[column.name].values)
                unseen[column.name] = Texts.where(strange, lambda row: column.text(column.values[row]), column.values)  # noqa: B023
        return Gaps(rows, stored, by_column, unseen)

    def place(self, rows: Table, gaps: Gaps) -> Placements:
        has, noes = apply_scaling(rows, self.model.meanings).rows, self._noes(rows)
        return self._placed(rows.objects, has, noes, gaps.is_partial, gaps.has_unseen)

    def find(self, names: list[str]) -> Found:
        context, known = self.model.context, self.model.attributes
        wanted = sorted(set(self._numbers_of(names)))
        members = context.extent(wanted)
        counts = np.bincount(context.rows.take(members).members, minlength=len(known)).tolist()
        held, intent = self.model.object_names(members), context.intent(members).tolist()
        narrow = [Narrowing(name, count) for name, count in zip(known, counts, strict=True) if 0 < count < len(held)]
        narrow.sort(key=lambda each: -each.size)
        if (number := self.model.number_of_intent(intent, len(held))) is not None:
            return Found(self.curated.concept_at(number), held, narrow, stored=True)
        shown, label = [known[number] for number in intent], ", ".join(known[number] for number in wanted)
        concept = Concept(id_of("\n".join(sorted(shown))), label, len(held), intent=shown, examples=held[:EXAMPLES])
        return Found(concept, held, narrow, stored=False)

    @property
    def _predicts(self) -> bool:
        return bool(self.model.table and self.model.table.label and self.model.table.label.levels)

    def _noes(self, rows: Table) -> Sets | None:
        return noes_of(self.model.table, rows) if self.model.table and self._predicts else None

    def _placed(
        self,
        objects: Sequence[str],
        has: Sets,
        noes: Sets | None = None,
        is_partial: Array | None = None,
        has_unseen: Array | None = None,
    ) -> Placements:
        model, count, nobody = self.model, len(objects), np.zeros(len(objects), bool)
        names, top, nothing = model.attributes, model.order.intents[0], Sets.empty(count)
        partial, unseen = (nobody if mask is None else mask for mask in (is_partial, has_unseen))
        noes = nothing if noes is None else noes
        unknown = has.count_in(np.isin(np.arange(len(names)), top)) < len(top)
        # Rows that say the same are placed, and voted on, once.
        first, cases = distinct(count, has.hashes, noes.hashes, partial, unseen)
        asked = has.take(first)
        if self.database:
            pairs = zip(asked.lists(), unknown[first], strict=True)
            found = Sets.of([] if lacking else self.database.walk_down(own) for own, lacking in pairs)
        else:
            found = most_specific(model, asked)

        def lacks(row: int) -> list[str]:
            return [names[each] for each in np.setdiff1d(top, has[row])] if unknown[row] else []

        def details(row: int) -> dict[str, Any]:
            own = [names[each] for each in has[row].tolist()]
            return {
                "attributes": own,
                "lacks": lacks(row),
                "near_misses": self.curated.near_misses(own) if self.curated.curation.terms else [],
                "matching": self._matching(has[row].tolist(), unseen[row]) if partial[row] else None,
            }

        reasons = Texts.where(
            unknown, lambda row: f"It lacks what every stored object has: {', '.join(lacks(row))}.", cases
        )
        predictions = Predictions.none(count)
        if self._predicts:
            labels, chances, votes, counts = self._voted(asked, found, noes.take(first), partial[first], unseen[first])
            predictions = self.predicting(labels.take(cases), chances[cases], unseen, lambda: counts[cases])
            reasons = reasons.followed_by(votes.take(cases))
        # The smallest concept says the most about the object, so it comes first.
        certain = found.in_order(np.arange(len(model.parents))[::-1]).take(cases)
        return Placements(objects, certain, nothing, np.where(unknown, UNKNOWN, CERTAIN), reasons, predictions, details)

    def _matching(self, has: list[int], has_unseen: bool) -> Matching:
        if has_unseen:
            return Matching(0, [], [])
        context = self.model.context
        members = context.extent(has)
        shared = context.intent(members).tolist() if len(members) else []
        return Matching(
            len(members),
            [context.attributes[attribute] for attribute in shared],
            self.model.object_names(members[:EXAMPLES]),
            self.model.label_counts(members),
        )

    def _voted(
        self, has: Sets, concepts: Sets, noes: Sets, partial: Array, unseen: Array
    ) -> tuple[Texts, Array, Texts, Array]:
        """For each row: its label, the chance of that, the reason, and the votes for each label."""
        voters, count = _voters(self.model), len(has)
        reasons, shares, matched = [""] * count, np.zeros(count), np.zeros(count, bool)
        placed, counts = np.flatnonzero(concepts.sizes), np.zeros((count, 1 + len(voters.labels)), np.int32)
        for row, members in zip(placed.tolist(), voters.members(concepts.take(placed)), strict=True):
            # A partial row lands near the top, where a vote says little. The objects that match it lie within
            # each of its concepts, and say more.
            if partial[row] and not unseen[row] and voters.vote(matching := voters.having(has[row])):
                members, matched[row] = matching, True
            if not (vote := voters.vote_of_alike(members, noes[row])):
                reasons[row] = "No member of its concepts has a label."
                continue
            label, agreeing, total, counts[row, 1:] = vote
            shares[row] = cautious_share(agreeing, total)
            reasons[row] = f"{agreeing:,} of the {total:,} stored objects most like it are {label}"
            reasons[row] += ", but it has a value that none has." if unseen[row] else "."
        # The matching objects were not chosen by the lattice, so their share is a fair estimate as it is.
        chances = np.where(matched, shares, _calibration(self.model).confidence(shares))
        return Texts(counts.argmax(axis=1), ["", *voters.labels]), chances, Texts(np.arange(count), reasons), counts
