"""Questions to any taxonomy: rules place an object, and filed objects suggest where else it may belong."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from msgspec import structs

from ontostore.classify.classifier import Classifier, Database
from ontostore.classify.gaps import Gaps
from ontostore.classify.holding import Bits
from ontostore.classify.placements import CERTAIN, Placements
from ontostore.conditions.evaluation import certain_members
from ontostore.hierarchy.curated import Curated
from ontostore.kinds.taxonomy.classify import TaxonomyClassifier, asked, found_among
from ontostore.kinds.taxonomy.made.model import AnyTaxonomy, MadeTaxonomy
from ontostore.kinds.taxonomy.members import meeting
from ontostore.model.answers import Classification, Found
from ontostore.model.sets import Sets
from ontostore.model.table import Table
from ontostore.prepare import take_rows
from ontostore.text.names import clean_name


def classifier_for(curated: Curated[Any], database: Database | None = None, sure_at: float | None = None) -> Any:
    model: AnyTaxonomy = curated.model
    return (MadeClassifier if isinstance(model, MadeTaxonomy) else TaxonomyClassifier)(curated, database, sure_at)


class MadeClassifier(Classifier[MadeTaxonomy]):
    @cached_property
    def _by_rules(self) -> TaxonomyClassifier:
        return TaxonomyClassifier(Curated(self.model.rules, self.curated.curation), None, self.sure_at)

    @property
    def batch_size(self) -> int:
        return min(self._by_rules.batch_size, 1 << 12)

    def gaps(self, rows: Table) -> Gaps:
        """Before there are rows, every column is new."""
        return Gaps(rows, None, ()) if self.model.schema.is_open else super().gaps(rows)

    def place(self, rows: Table, gaps: Gaps, stored: int | None = None) -> Placements:
        from ontostore.classify.suggesting import Suggester  # It needs scipy.

        met = partial(meeting, self.model.rules.conditions, rows)
        placed = self._in_all(self._by_rules.place(rows, gaps), met, stored)
        suggested = Suggester.of(self.curated).suggest(rows, stored)

        def details(row: int) -> dict[str, Any]:
            return placed.details(row) | {"suggestions": suggested.of_row(row, self.curated.names_at)}

        return replace(placed, details=details, suggested=suggested)

    def _in_all(self, placed: Placements, met: Callable[[], Bits], stored: int | None = None) -> Placements:
        """From places among the concepts with rules. Only a database needs the conditions that are `met`."""
        model, numbers, count = self.model, np.array(self.model.ruled), len(placed.objects)
        certain = asked(self.database, met(), count) if self.database else placed.certain.renumbered(numbers)
        certain |= Sets.empty(count) if stored is None else model.filings.take(np.array([stored]))
        certain, possible = model.placed(certain, placed.possible.renumbered(numbers))
        certain = certain.in_order(np.argsort(model.sizes, kind="stable"))
        verdicts = np.where(certain.members[certain.offsets[:-1]] == 0, placed.verdicts, CERTAIN)
        reasons = placed.reasons if (verdicts == placed.verdicts).all() else placed.reasons.blank(count)
        return replace(placed, certain=certain, possible=possible, verdicts=verdicts, reasons=reasons)

    def stored_object(self, number: int) -> Classification:
        row = take_rows(self.model.table, np.array([number]))
        return next(self.answers(self.place(row, self.gaps(row), number)))

    def attributes(self, names: list[str]) -> Classification:
        """A concept that is named holds the object."""
        model, (concepts, others) = self.model, self._concepts_among(names)
        placed, met, left_out = self._by_rules.place_attributes(others)
        placed = self._in_all(placed, lambda: met)
        certain, possible = model.placed(Sets.of([[*placed.certain[0], *concepts]]), placed.possible)
        (answer,) = self.answers(replace(placed, certain=certain, possible=possible))
        return structs.replace(answer, left_out=left_out)

    def _concepts_among(self, names: list[str]) -> tuple[list[int], list[str]]:
        """The concepts that some names stand for, and the other names."""
        concepts, others = [], []
        for name in (clean_name(str(each)) for each in names):
            if name in self.model.attributes or (set(name) & set("=<>≤≥") and not self.curated.named(name)):
                others.append(name)
            else:
                concepts.append(self.curated.number_of(name))
        return concepts, others

    def find(self, names: list[str]) -> Found:
        model, (concepts, others) = self.model, self._concepts_among(names)
        rule = self._by_rules.rule_of(others)
        chosen = certain_members(rule, model.table)
        for concept in concepts:
            chosen &= np.bincount(model.members(concept), minlength=len(chosen)) > 0
        labels = self.curated.names_at(np.array(concepts, np.int64))[1]
        named = concepts[0] if len(concepts) == 1 and not rule else None
        return found_among(self.curated, model.rules, chosen, rule, named, labels)
