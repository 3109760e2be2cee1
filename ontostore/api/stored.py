"""One version of an ontology in a store."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ontostore.api import classify_lattice
from ontostore.api.ontology import Ontology
from ontostore.errors import InputError, StoreError
from ontostore.model.answers import Classification, Concept, Found
from ontostore.model.context import Context
from ontostore.model.counts import Counts
from ontostore.model.ontology import CuratedNames, Model
from ontostore.model.table import Table
from ontostore.store.repository import Repository
from ontostore.store.version import Version

if TYPE_CHECKING:
    from ontostore.export import Publication

Record = Mapping[str, object]

_QUERY_SECONDS = 30


class StoredOntology(Ontology):
    """Questions run in the database. It can be used until its store is closed, and threads may share it."""

    def __init__(self, repository: Repository, version: Version, notes: Sequence[str] = ()) -> None:
        self._repository, self.graph = repository, version
        self.name, self.version = version.address
        self.header, self.origin = version.header, version.header.origin
        self.notes = list(notes)

    @property
    def reference(self) -> str:
        """`NAME@N`, which is also the `version` property of its nodes."""
        return str(self.graph.address)

    @property
    def model(self) -> Model:
        return self.graph.model

    @property
    def kind(self) -> str:
        return self.header.kind

    @property
    def counts(self) -> Counts:
        return self.header.counts

    @property
    def names(self) -> CuratedNames:
        return self.graph.names

    def _bare_concepts(self, numbers: list[int]) -> Iterator[Concept]:
        rows = {row.pop("number"): row for row in self.graph.ask("concepts", numbers=numbers)} if numbers else {}
        if len(rows) < len(numbers):
            raise StoreError(f"The graph of {self.reference} lacks a concept. Run `ontostore check`.")
        return (Concept(**rows[number]) for number in numbers)

    def _numbers_with_prefix(self, prefix: str) -> list[int]:
        return [row["number"] for row in self.graph.ask("concept_by_id", prefix=prefix)]

    def publication(self, **options: Any) -> "Publication":
        return super().publication(version=self.version, prior_version=self.header.previous, **options)

    def classify(self, new: Record | Iterable[str]) -> Classification:
        """The most specific concepts of one new object: a mapping is a row, and a set holds attribute names."""
        if isinstance(new, str):
            raise InputError(f"Give a set of attribute names, such as {{{new!r}}}, or a mapping of columns to values.")
        if hasattr(new, "items"):
            return self.classify_all([dict(new.items())])[0]
        if self.kind != "lattice" and (crosses := self.attributes):
            has = classify_lattice.attribute_numbers(crosses, list(new))
            return self.classify({name: number in has for number, name in enumerate(crosses)})
        return classify_lattice.classify_attributes(self, list(new))

    def classify_all(
        self, source: Any, *, format: str | None = None, encoding: str | None = None
    ) -> list[Classification]:
        """One answer for each row of a file, a frame or a list of mappings, read as the stored rows were."""
        rows = self.read(source, format=format, encoding=encoding)
        if self.kind == "lattice":
            return classify_lattice.classify_rows(self, rows)
        from ontostore.api.classify_approximate import classify_rows

        return classify_rows(self, classify_lattice.as_table(rows, self.schema))

    def read(
        self, source: Any, *, format: str | None = None, encoding: str | None = None, to_store: bool = False
    ) -> Context | Table:
        """New rows, by the stored types. A table's `notes` say what the reader decided."""
        from ontostore.read import read_recipe, read_records, read_rows

        if isinstance(source, Context | Table):
            return source
        if self.kind != "lattice" and self.model.table is None:
            raise InputError(
                f"{self.reference} was not made from a table, so it cannot read rows. Classify a new object by its "
                "--neighbours. To add objects, put them in its file and run `approximate` again."
            )
        recipe = read_recipe(self.model.recipe, encoding=encoding)
        if isinstance(source, list | tuple):
            return read_records(source, self.schema, recipe, to_store=to_store)
        return read_rows(source, self.schema, recipe, format=format, to_store=to_store)

    def classify_object(self, name: str | int) -> Classification:
        """The most specific concepts of a stored object."""
        name = str(name)
        if self.kind == "lattice":
            return classify_lattice.classify_stored(self, name)
        from ontostore.api.classify_approximate import classify_stored

        return classify_stored(self, name)

    def classify_neighbours(self, names: Iterable[str]) -> Classification:
        """The concepts of an approximate ontology for a new object that is like those stored ones."""
        if self.kind == "lattice":
            raise InputError(f"{self.reference} is a lattice, whose objects have no neighbours. Use --has or --row.")
        from ontostore.api.classify_approximate import classify_neighbours

        return classify_neighbours(self, names)

    def find(self, attributes: Iterable[str]) -> Found:
        """The stored objects that have all the attributes, their concept, and what would narrow it."""
        from ontostore.api.find import find

        if isinstance(attributes, Mapping):
            raise InputError("`find` takes attribute names, such as {'covering=fur', 'flies'}. `classify` takes a row.")
        return find(self, [attributes] if isinstance(attributes, str) else list(attributes))

    def query(
        self, cypher: str, parameters: Mapping[str, Any] | None = None, *, timeout: float | None = None
    ) -> list[dict[str, Any]]:
        """Run read-only Cypher. It must use `$version`, which is bound to this version."""
        return self.graph.query(cypher, parameters or {}, _QUERY_SECONDS if timeout is None else timeout)

    def label(self, id: str, text: str, *, lang: str | None = None) -> Concept:
        """Give a concept a name of your own, here and in later versions. An empty text takes it away."""
        from ontostore.api.curation import set_name

        number = self.number_of(id)
        set_name(self._repository, self.graph, self.concept_at(number).id, text, lang or "")
        return self.concept_at(number)
