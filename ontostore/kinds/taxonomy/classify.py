"""Questions to a taxonomy."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import compress

import numpy as np
from msgspec import structs

from ontostore.caching import once_for_each
from ontostore.classify.classifier import Classifier, Database
from ontostore.classify.forecast import Forecast, winners
from ontostore.classify.gaps import Gaps
from ontostore.classify.holding import Bits, holding, packed, sets_of_bits
from ontostore.classify.placements import CERTAIN, POSSIBLE, Placements, Predictions
from ontostore.classify.texts import Texts
from ontostore.conditions.evaluation import certain_members
from ontostore.conditions.rules import ImpossibleRuleError, Rule, canonical, implies, rule_json
from ontostore.conditions.syntax import parse_rule, rule_text
from ontostore.files import query_beside
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.curated import Curated
from ontostore.kinds.taxonomy.members import homes_of, meeting
from ontostore.kinds.taxonomy.model import Taxonomy, attribute_name
from ontostore.kinds.taxonomy.prediction import Evidence, evidence_of, forecast_of
from ontostore.model.answers import EXAMPLES, Classification, Concept, Found, Narrowing
from ontostore.model.condition import Condition
from ontostore.model.graph import ancestry
from ontostore.model.sets import Array, Sets, distinct
from ontostore.model.table import SET_KINDS, Table
from ontostore.prepare import take_rows
from ontostore.text.names import clean_name, id_of, places_of

_UNDECIDED = "Missing values keep it from every concept below the top."


@once_for_each
def _evidence(model: Taxonomy) -> tuple[Evidence, Forecast, Sets]:
    """With each concept's ancestors."""
    assert model.table.label
    evidence = evidence_of(model.rules, model.table, model.table.label)
    return evidence, forecast_of(model.rules, evidence), ancestry(model.parents).sets


def forecast_for(model: Taxonomy) -> Forecast | None:
    return _evidence(model)[1] if model.table.label and model.table.label.words else None


class TaxonomyClassifier(Classifier[Taxonomy]):
    @property
    def batch_size(self) -> int:
        return min(1 << 16, (1 << 24) // len(self.model.rules))

    def place(self, rows: Table, gaps: Gaps) -> Placements:
        met, not_failed = (meeting(self.model.conditions, rows, possibly=way) for way in (False, True))
        return self._placed(rows.objects, met, not_failed, gaps.has_unseen)

    def stored_object(self, number: int) -> Classification:
        return next(self.rows(take_rows(self.model.table, np.array([number]))))

    def attributes(self, names: list[str]) -> Classification:
        placed, _, left_out = self.place_attributes(names)
        return structs.replace(next(self.answers(placed)), left_out=left_out)

    def place_attributes(self, names: list[str]) -> tuple[Placements, Bits, list[str]]:
        """With the conditions met, and the columns that are missing. A cross that is not named is a no."""
        model, given = self.model, self.rule_of(names)
        named = {condition.column for condition in given}
        unnamed = [column for column in model.table.columns if column.name not in named]
        given += tuple(Condition(column.name, "cross", yes=False) for column in unnamed if column.kind == "cross")
        met = [implies(given, (each,)) for each in model.conditions]
        not_failed = [sure or _may_also_hold(each, given) for each, sure in zip(model.conditions, met, strict=True)]
        bits = packed(np.array(met, bool)[:, None], 1), packed(np.array(not_failed, bool)[:, None], 1)
        missing = [column.name for column in unnamed if column.kind != "cross"]
        return self._placed(["1"], *bits, np.zeros(1, bool)), bits[0], missing

    def find(self, names: list[str]) -> Found:
        model, rule = self.model, self.rule_of(names)
        number = model.rules.index(rule) if rule in model.rules else None
        return found_among(self.curated, model, certain_members(rule, model.table), rule, number)

    def rule_of(self, names: list[str]) -> Rule:
        """Each name is a condition, an attribute, or a concept, which stands for its rule."""
        model, conditions = self.model, list[Condition]()
        for name in (clean_name(str(each)) for each in names):
            if name in model.attributes:
                conditions.append(model.conditions[model.attributes.index(name)])
            elif self.curated.labelled(name):
                conditions += model.rules[self.curated.number_of(name)]
            elif set(name) & set("=<>≤≥"):
                conditions += parse_rule(name, model.table, model.rules)
            else:
                places_of("attribute", [name], [*model.attributes, *self.curated.labels])
        return canonical(conditions)

    def _placed(self, objects: Sequence[str], met: Bits, not_failed: Bits, has_unseen: Array) -> Placements:
        """From the rows that meet each condition, and those that do not fail it."""
        model, count, intents = self.model, len(objects), self.model.intents
        if self.database:
            certain, at_most = asked(self.database, met, count), asked(self.database, not_failed, count)
            possible = at_most.minus(certain, np.arange(count))
        else:
            certain, possible = homes_of(
                holding(intents, met, count), holding(intents, not_failed, count), model.children, count
            )
        # The smallest concept says the most about the object, so it comes first.
        certain = certain.in_order(np.argsort(model.sizes, kind="stable"))
        # Of the possible ones, the likeliest is that of whose rule it has met the most.
        rows, needed = possible.owners, intents.take(possible.members)
        fulfilled = needed.keeping(_has(met, needed.members, rows[needed.owners])).sizes
        possible = Sets(
            possible.offsets, possible.members[np.lexsort((-model.sizes[possible.members], -fulfilled, rows))]
        )

        undecided = (certain.members[certain.offsets[:-1]] == 0) & (possible.sizes > 0)
        reasons, predictions = Texts(undecided.astype(np.int32), ["", _UNDECIDED]), Predictions.none(count)
        if forecast_for(model):
            first, cases = distinct(count, certain.hashes - possible.hashes * np.uint64(3))
            labels, chances, counts, shares = self._predicted(certain.take(first), possible.take(first))
            predictions = self.predicting(labels.take(cases), chances[cases], has_unseen, lambda: shares[cases])
            reasons = reasons.take(first).followed_by(counts).take(cases)

        def details(row: int) -> dict[str, list[str]]:
            return {"attributes": list(compress(model.attributes, _has(met, slice(None), row).tolist()))}

        return Placements(
            objects, certain, possible, np.where(undecided, POSSIBLE, CERTAIN), reasons, predictions, details
        )

    def _predicted(self, certain: Sets, possible: Sets) -> tuple[Texts, Array, Texts, Array]:
        """For each row: its label, the chance of that, the reason, and the share of each label."""
        model, (evidence, forecast, above) = self.model, _evidence(self.model)
        assert model.calibration

        def with_ancestors(concepts: Sets) -> Array:
            within, reached = np.zeros((len(concepts), len(above)), bool), above.take(concepts.members)
            within[concepts.owners[reached.owners], reached.members] = True
            return within

        within = with_ancestors(certain)
        shares = forecast.shares(within, within | with_ancestors(possible))
        best, smallest = winners(shares), certain.members[certain.offsets[:-1]]

        def reason(row: int) -> str:
            counts, label = evidence.members[smallest[row]], evidence.labels[best[row]]
            return f"{counts[best[row]]:,} of the {counts[-1]:,} labelled members of its concept are {label}."

        reasons = Texts.where(np.ones(len(best), bool), reason, smallest, best)
        return Texts(best, evidence.labels), model.calibration.confidence(shares.max(axis=1)), reasons, shares


def asked(database: Database, has: Bits, count: int) -> Sets:
    """For each row, its most specific concepts in the stored graph."""
    query = query_beside(__file__, "most_specific")
    # The embedded engine cannot type an empty list, so each gets a number that no concept needs.
    found = [database.ask(query, has=[-2, *own]) for own in sets_of_bits(has, count).lists()]
    return Sets.of((row["number"] for row in rows) for rows in found)


def found_among(
    curated: Curated[Hierarchy],
    rules: Taxonomy,
    chosen: Array,
    rule: Rule,
    number: int | None,
    within: Sequence[str] = (),
) -> Found:
    """For a mask of the objects that meet a rule `within` some concepts. `number` is their concept, if known."""
    model = curated.model
    members = model.object_names(np.flatnonzero(chosen))
    counts = [int((chosen & certain_members((each,), rules.table)).sum()) for each in rules.conditions]
    narrow = [Narrowing(*pair) for pair in zip(model.attributes, counts, strict=True) if 0 < pair[1] < len(members)]
    narrow.sort(key=lambda each: -each.size)
    if number is None and members:
        same_size = np.flatnonzero(model.sizes == len(members)).tolist()
        number = next((each for each in same_size if chosen[model.members(each)].all()), None)
    if number is not None:
        return Found(curated.concept_at(number), members, narrow, stored=True)
    text, intent = " & ".join(filter(None, [*within, rule_text(rule)])), list(map(attribute_name, rule))
    concept = Concept(id_of(f"not stored {text}"), text, len(members), None, intent, members[:EXAMPLES])
    return Found(structs.replace(concept, rule=None if within else rule_json(rule)), members, narrow, stored=False)


def _has(bits: Bits, lines: Array | slice, rows: Array | int) -> Array:
    return (bits.view(np.uint8)[lines, rows >> 3] >> (rows & 7) & 1).astype(bool)


def _may_also_hold(condition: Condition, given: Rule) -> bool:
    """Whether what was given leaves a condition open. An object has no tags, words or paths but those named."""
    with suppress(ImpossibleRuleError):
        canonical([*given, condition])
        return condition.kind not in SET_KINDS or all(each.column != condition.column for each in given)
    return False
