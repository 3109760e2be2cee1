"""An ontology of either kind, in memory. Its methods import their stage on first use, to keep start-up short."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from ontostore.errors import InputError, NotFoundError
from ontostore.model.answers import Concept, Diff
from ontostore.model.counts import Counts
from ontostore.model.lattice import Lattice
from ontostore.model.ontology import CuratedNames, Model
from ontostore.model.sets import Array
from ontostore.model.table import ColumnType, Schema
from ontostore.model.version import Origin

if TYPE_CHECKING:
    from rdflib import Graph

    from ontostore.export import Publication
    from ontostore.model.bounds import Bounds
    from ontostore.model.holdout import Holdout
    from ontostore.model.rules import Rule

EXAMPLES = 3


def shown_label(generated: str, names: dict[str, str] | None) -> str:
    """A curator's name takes the place of ours, unless it is a translation."""
    return names.get("") or names.get("en") or generated if names else generated


class Ontology:
    """A concept lattice or an approximate ontology. `Store.save` gives it a name, and the means to classify."""

    name = "ontology"

    def __init__(
        self, model: Model, origin: Origin | None = None, notes: Sequence[str] = (), names: CuratedNames | None = None
    ) -> None:
        self._model, self._names = model, names or {}
        self.origin = origin or Origin("build" if isinstance(model, Lattice) else "approximate")
        # How the input was read, and what else its maker should know.
        self.notes = list(dict.fromkeys([*notes, *getattr(model, "notes", ())]))

    @property
    def model(self) -> Model:
        return self._model

    @property
    def kind(self) -> str:
        return self.model.kind

    @property
    def counts(self) -> Counts:
        return self.model.counts

    @property
    def names(self) -> CuratedNames:
        return self._names

    @property
    def attributes(self) -> Sequence[str]:
        """A lattice's attribute names, or an approximate ontology's columns of crosses."""
        model = self.model
        if isinstance(model, Lattice):
            return model.context.attributes
        return [column.name for column in model.table.columns if column.kind == "cross"] if model.table else []

    @property
    def schema(self) -> Schema:
        """How new rows are read. A context's attributes are columns of crosses."""
        model = self.model
        if model.table:
            return model.table.schema
        return Schema(tuple(ColumnType(name, "cross") for name in self.attributes), ignored=model.recipe.ignore)

    @property
    def labels(self) -> list[str]:
        """Every concept's label, in order."""
        model, names = self.model, self.names
        if not names:
            return model.labels
        return [shown_label(label, names.get(id)) for id, label in zip(model.ids, model.labels, strict=True)]

    @property
    def concepts(self) -> list[Concept]:
        """Every concept with all its members, from the top down."""
        return list(self.iter_concepts())

    @property
    def covers(self) -> list[tuple[str, str]]:
        """Every cover, as the ids of the child and the parent."""
        ids, parents = self.model.ids, self.model.parents
        pairs = zip(parents.owners.tolist(), parents.members.tolist(), strict=True)
        return [(ids[child], ids[parent]) for child, parent in pairs]

    def iter_concepts(self) -> Iterator[Concept]:
        model, names = self.model, self.names
        for number in range(self.counts.concepts):
            concept = self._named(self._from_model(number), names)
            if isinstance(model, Lattice):
                yield replace(concept, extent=self.object_names(model.extent(number)))
            else:
                lower, upper = self.object_names(model.lower[number]), self.object_names(model.upper[number])
                yield replace(concept, lower=lower, upper=upper)

    def object_names(self, numbers: Array) -> list[str]:
        return list(map(self.model.objects.__getitem__, numbers.tolist()))

    def _from_model(self, number: int) -> Concept:
        model = self.model
        id, label = model.ids[number], model.labels[number]
        if isinstance(model, Lattice):
            intent = [model.context.attributes[attribute] for attribute in model.order.intents[number].tolist()]
            return Concept(id, label, int(model.order.sizes[number]), intent=intent)
        return Concept(id, label, len(model.lower[number]), len(model.upper[number]))

    def _bare_concepts(self, numbers: list[int]) -> Iterable[Concept]:
        return map(self._from_model, numbers)

    @staticmethod
    def _named(concept: Concept, names: CuratedNames) -> Concept:
        own = names.get(concept.id)
        return replace(concept, label=shown_label(concept.label, own), names=own) if own else concept

    def concepts_at(self, numbers: Iterable[int]) -> dict[int, Concept]:
        """The concepts at those places in the order, with a few examples each."""
        wanted = sorted(set(map(int, numbers)))
        model, names = self.model, self.names
        concepts = {}
        for number, concept in zip(wanted, self._bare_concepts(wanted), strict=True):
            if isinstance(model, Lattice):
                members = model.context.first_of_extent(model.order.intents[number].tolist(), EXAMPLES)
            else:
                members = (model.lower[number] if concept.size else model.upper[number])[:EXAMPLES].tolist()
            examples = [model.objects[member] for member in members]
            concepts[number] = self._named(replace(concept, examples=examples), names)
        return concepts

    def concept_at(self, number: int) -> Concept:
        return self.concepts_at([number])[int(number)]

    def _numbers_with_prefix(self, prefix: str) -> list[int]:
        return [number for number, id in enumerate(self.model.ids) if id.startswith(prefix)]

    def number_of(self, id: str) -> int:
        """The place of the concept with that id, or with the only id that starts so."""
        prefix = id.strip().lower()
        numbers = self._numbers_with_prefix(prefix) if prefix.isalnum() and prefix.isascii() else []
        if not numbers:
            raise NotFoundError(f"{self.name} has no concept with the id {id!r}. `ontostore show` gives the ids.")
        if len(numbers) > 1:
            raise InputError(f"Several concepts have ids that start with {id!r}. Give more of it.")
        return numbers[0]

    def diff(self, later: "Ontology") -> Diff:
        """What changed from this ontology to a later one of the same kind."""
        from ontostore.api.diff import diff

        return diff(self, later)

    def bounds(self, objects: Iterable[str]) -> "Bounds":
        """The most specific concepts that include a set of objects, and the most general ones within it."""
        from ontostore.api.classify_approximate import bounds

        return bounds(self, objects)

    def holdout(self, share: float = 0.3) -> "Holdout":
        """How well an approximate ontology predicts its label on a share of the rows, when built from the others."""
        from ontostore.api.approximate_holdout import holdout

        return holdout(self, share)

    def rules(
        self,
        *,
        min_confidence: float | None = None,
        min_support: int | str = 0,
        max_rules: int | None = None,
        time_limit: float | None = None,
    ) -> "list[Rule]":
        """The canonical basis of implications or, with `min_confidence`, association rules."""
        from ontostore.api.rules import rules

        return rules(
            self.model,
            min_confidence=min_confidence,
            min_support=min_support,
            max_rules=max_rules,
            time_limit=time_limit,
        )

    def publication(self, **options: Any) -> "Publication":
        from ontostore.export import Publication

        return Publication(**{"name": self.name, "names": self.names, **options})

    def to_rdflib(self, form: str = "owl", **options: Any) -> "Graph":
        """The "owl" or "skos" form. Options: base_iri, title, creator, licence, lang, individuals."""
        from ontostore.export import to_graph

        return to_graph(self.model, form, self.publication(**options))

    def export(self, path: str | os.PathLike[str], form: str | None = None, **options: Any) -> None:
        """Write the "owl", "skos" or "csv" form, in the syntax that the extension names."""
        from ontostore.export import write_export
        from ontostore.export.formats import default_form

        write_export(self.model, form or default_form(Path(path).suffix), self.publication(**options), path)

    def draw(self, path: str | os.PathLike[str], **options: Any) -> Any:
        """Write a line diagram as SVG, PNG or DOT."""
        from ontostore.api.drawing import draw

        return draw(self, path, **options)

    def to_dataframe(self) -> Any:
        from ontostore.api.drawing import to_dataframe

        return to_dataframe(self)

    def to_networkx(self) -> Any:
        from ontostore.api.drawing import to_networkx

        return to_networkx(self)

    def _repr_svg_(self) -> str:
        from ontostore.api.drawing import svg

        return svg(self)

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name}: {self.counts.concepts:,} concepts of {self.counts.objects:,} objects>"
