"""One version of an ontology in a store."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ontostore.api.cypher import fetched
from ontostore.api.ontology import Ontology
from ontostore.api.questions import Rows
from ontostore.classify.classifier import Classifier
from ontostore.evolve.plan import Plan
from ontostore.export.outline import Outline
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.curated import Curated
from ontostore.kinds import kind_named
from ontostore.model.answers import Classification, Concept, Counts, Drift
from ontostore.model.history import Logged, Release
from ontostore.model.publication import Publication
from ontostore.model.version import Origin
from ontostore.store.curating import edit_words
from ontostore.store.repository import Repository
from ontostore.store.version import NoGraphError, Version
from ontostore.text.formatting import counted

_QUERY_SECONDS = 30


class StoredOntology(Ontology):
    """One version in a store: an `Ontology` whose graph classifies single objects, and answers Cypher.

    It has a `name`, a `version` number, and a `header` that says when and how it was made. It can be used until its
    store is closed, and threads may share it.
    """

    def __init__(
        self, repository: Repository, version: Version, notes: Sequence[str] = (), drift: Drift | None = None
    ) -> None:
        self._repository, self.graph = repository, version
        self.name, self.version = version.address
        self.header, self.origin = version.header, version.header.origin
        self.notes, self.drift = list(notes), drift

    @property
    def reference(self) -> str:
        """`NAME@N`."""
        return str(self.graph.address)

    @property
    def model(self) -> Hierarchy:
        return self.graph.model

    @property
    def curated(self) -> Curated[Hierarchy]:
        return Curated(self.model, self.graph.curation, self.reference)

    @property
    def kind(self) -> str:
        return self.header.kind

    @property
    def counts(self) -> Counts:
        return self.header.counts

    @property
    def summary(self) -> str:
        counts, shape = self.counts, kind_named(self.kind).hierarchy
        parts = [
            counted(counts.concepts, "concept"),
            counted(counts.covers, "cover"),
            counted(counts.objects, "object"),
        ]
        parts += [counted(counts.attributes, shape.unit)] if counts.attributes else []
        return f"{self.reference}: {shape.noun} of {', '.join(parts[:-1])} and {parts[-1]}"

    @property
    def tag(self) -> str | None:
        """That of its release, if it is one."""
        release = self._repository.engine.catalogue(self.name).releases.get(self.version)
        return release.tag if release else None

    @property
    def tags(self) -> dict[int, str]:
        """Those of all its ontology's releases, by version."""
        return {number: each.tag for number, each in self._repository.engine.catalogue(self.name).released.items()}

    @property
    def last_change(self) -> int:
        """Its number in the log of the whole ontology."""
        return self._repository.engine.catalogue(self.name).last_change

    def outline(self, publication: Publication) -> Outline:
        # The words and the version IRI come from one reading of the catalogue, so that they belong together.
        self.graph.slot_in(catalogue := self._repository.engine.catalogue(self.name))
        curated = Curated(self.model, catalogue.curation(self.version), self.reference)
        return Outline(curated, replace(publication, edition=catalogue.edition(self.version, self.header)))

    def _releases(self) -> list[tuple[Ontology, Release]]:
        catalogue = self._repository.engine.catalogue(self.name)
        return [
            (StoredOntology(self._repository, self._repository.version(catalogue, number)), release)
            for number, release in catalogue.released.items()
            if number <= self.version
        ]

    def _changes(self) -> list[Logged]:
        return self._repository.engine.catalogue(self.name).changes

    def _origins(self) -> Iterator[Origin]:
        slots = self._repository.engine.catalogue(self.name).slots.values()
        yield from (slot.header.origin for slot in slots if slot.header)

    def _one(
        self, ask: Callable[[Classifier[Hierarchy]], Classification], sure_at: float | None = None
    ) -> Classification:
        with suppress(NoGraphError):
            return ask(self._classifier(sure_at, self.graph))
        return super()._one(ask, sure_at)

    def _fetched(self, source: Rows) -> Rows:
        return fetched(source, self._repository.engine)

    def query(
        self, cypher: str, parameters: Mapping[str, Any] | None = None, *, timeout: float | None = None
    ) -> list[dict[str, Any]]:
        """Run read-only Cypher, for at most `timeout` seconds or else 30. Returns a mapping for each row.

        It must use `$version`, which is the name of this version's graph, or `$ontology`.
        One that writes raises `InputError`.

        >>> animals.query("MATCH (o:Object {version: $version}) RETURN count(o) AS n")
        [{'n': 14}]
        """
        return self.graph.query(cypher, parameters or {}, _QUERY_SECONDS if timeout is None else timeout)

    def label(self, id: str, text: str, *, lang: str | None = None) -> Concept:
        """Give a concept a name of your own, here and in later versions. An empty text takes it away.

        If this version is released, the name goes to a new one.

        >>> animals.label("covering=feathers", "Bird").label
        'Bird'
        """
        plan, number = Plan(self.curated), self.curated.number_of(id)
        plan.reword(number, "label", lang or plan.curated.usual_tag(plan.id_of(number), "label"), lambda _: text)
        version, self.notes = edit_words(
            self._repository, self.graph, plan.outcome().editor, Logged(command="curate edit")
        )
        return StoredOntology(self._repository, version).curated.concept_at(number)
