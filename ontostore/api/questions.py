"""Asking an ontology where objects belong."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Unpack

from ontostore.api.cypher import fetched
from ontostore.api.origin import spare_source
from ontostore.api.sources import FileOptions, TableSource, read_later, recipe_with
from ontostore.classify.classifier import Classifier, Database
from ontostore.errors import InputError, option
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.curated import Curated
from ontostore.kinds import kind_named
from ontostore.model.answers import Classification, Found
from ontostore.model.context import Context
from ontostore.model.table import Table
from ontostore.read import Purpose
from ontostore.text.names import places_of

if TYPE_CHECKING:
    import pyarrow

FilePath = str | os.PathLike[str]
Record = Mapping[str, object]
Rows = TableSource | Sequence[Record]


class Questions(ABC):
    """The part of `Ontology` that classifies. An unknown column, attribute or object raises `NotFoundError`."""

    @property
    @abstractmethod
    def curated(self) -> Curated[Hierarchy]: ...

    @abstractmethod
    def write(self, path: FilePath, pieces: Iterable[bytes]) -> None: ...

    @property
    @abstractmethod
    def model(self) -> Hierarchy: ...

    def _one(
        self, ask: Callable[[Classifier[Hierarchy]], Classification], sure_at: float | None = None
    ) -> Classification:
        return ask(self._classifier(sure_at))

    def _fetched(self, source: Rows) -> Rows:
        return fetched(source)

    def _classifier(self, sure_at: float | None = None, database: Database | None = None) -> Classifier[Hierarchy]:
        return kind_named(self.model.kind).classifier(self.curated, database, sure_at)

    def classify(self, new: Record | Iterable[str], *, sure_at: float | None = None) -> Classification:
        """The most specific concepts of one new object: a mapping is a row, and a set holds attribute names.

        A prediction is `sure` from a confidence of `sure_at`, by default 0.97.

        >>> instruments.classify({"action": "bowed", "sound_source": "strings"}).concepts[0].label
        'bowed'
        >>> animals.classify({"covering=feathers", "lays_eggs"}).concepts[0].size
        4
        """
        if isinstance(new, str):
            raise InputError(f"Give a set of attribute names, such as {{{new!r}}}, or a mapping of columns to values.")
        if hasattr(new, "items"):
            return self.classify_row(self.read([dict(new.items())]), sure_at)
        names = list(new)
        return self._one(lambda classifier: classifier.attributes(names), sure_at)

    def classify_row(self, row: Context | Table, sure_at: float | None) -> Classification:
        return self._one(lambda classifier: next(classifier.rows(row)), sure_at)

    def classify_all(
        self, source: Rows, *, sure_at: float | None = None, **reading: Unpack[FileOptions]
    ) -> list[Classification]:
        """An answer for each row of a file, a frame, a query or a list of mappings, read as the stored rows were.

        >>> [answer.concepts[0].label for answer in instruments.classify_all("examples/more-instruments.csv")]
        ['free reed', 'bowed', 'everything']
        """
        return list(self.iter_answers(source, sure_at=sure_at, **reading))

    def iter_answers(
        self, source: Rows, *, sure_at: float | None = None, **reading: Unpack[FileOptions]
    ) -> Iterator[Classification]:
        """`classify_all`, one answer at a time, for more rows than their answers would fit in memory.

        >>> next(instruments.iter_answers("examples/more-instruments.csv")).object
        'melodica'
        """
        return self._classifier(sure_at).rows(self.read(source, **reading))

    def classify_table(
        self, source: Rows, *, sure_at: float | None = None, **reading: Unpack[FileOptions]
    ) -> "pyarrow.Table":
        """The table that `classify -o` writes, with a row for each row of the source. It is the quickest way.

        >>> tree = ontostore.taxonomy("examples/instruments.csv")
        >>> tree.classify_table("examples/more-instruments.csv")["concepts"].to_pylist()
        ['free reed', 'bowed', 'everything']
        """
        from ontostore.export import answers

        batches = self._classifier(sure_at).batches(self.read(source, **reading))
        return answers.as_arrow(answers.cells_of_batches(batches, self.curated), self.model)

    def classify_to(
        self, source: Rows, path: FilePath | BinaryIO, *, sure_at: float | None = None, **reading: Unpack[FileOptions]
    ) -> None:
        """Write the table of `classify_table` as CSV or TSV, a batch of rows at a time.

        >>> instruments.classify_to("examples/more-instruments.csv", "answers.csv")
        """
        from ontostore.export import answers

        spare_source(path, source)
        batches = self._classifier(sure_at).batches(self.read(source, **reading))
        self._write_cells(answers.cells_of_batches(batches, self.curated), path)

    def read(self, source: Rows, *, purpose: Purpose = "classify", **reading: Unpack[FileOptions]) -> Context | Table:
        """New rows, by the stored types. A table's `notes` say what the reader decided."""
        recipe = recipe_with(self.model.recipe, reading)  # First, so that a misspelt keyword is always refused.
        if isinstance(source, Context | Table):
            return source
        if self.model.data is None:
            raise InputError(
                f"{self.curated.reference or 'This ontology'} was not made from a table, so it cannot read rows. "
                "Classify a new object by its "
                f"{option('neighbours')}. To add objects, put them in its file and run `approximate` again."
            )
        return read_later(self._fetched(source), self.model.schema, recipe, purpose, reading)

    def classify_object(self, name: str | int, *, sure_at: float | None = None) -> Classification:
        """The most specific concepts of a stored object.

        >>> instruments.classify_object("oboe").concepts[0].label
        'double reed'
        """
        (number,) = places_of("object", [name], self.model.objects)
        return self._one(lambda classifier: classifier.stored_object(number), sure_at)

    def classify_neighbours(self, names: Iterable[str]) -> Classification:
        """The concepts of an approximate ontology for a new object that is like those stored ones.

        >>> colours = ontostore.approximate("examples/colours.json")
        >>> colours.classify_neighbours(["r"]).verdict
        'certain'
        """
        given = [names] if isinstance(names, str) else list(names)
        return self._one(lambda classifier: classifier.neighbours(given))

    def write_answers(self, answers: Sequence[Classification], path: FilePath | BinaryIO) -> None:
        """Write answers as a CSV or TSV table, with a row for each object under its own name.

        >>> instruments.write_answers(instruments.classify_all("examples/more-instruments.csv"), "answers.csv")
        """
        from ontostore.export.answers import cells_of_answers

        self._write_cells([cells_of_answers(answers, self.model)], path)

    def _write_cells(self, batches: Iterable["list[pyarrow.Array]"], path: FilePath | BinaryIO) -> None:
        from ontostore.export.answers import as_csv

        suffix = Path(path).suffix if isinstance(path, str | os.PathLike) else ".csv"
        self._send(path, as_csv(batches, self.model, suffix))

    def _send(self, path: FilePath | BinaryIO, pieces: Iterable[bytes]) -> None:
        if isinstance(path, str | os.PathLike):
            self.write(path, pieces)
        else:
            path.writelines(pieces)

    def find(self, attributes: Iterable[str]) -> Found:
        """The stored objects that have all the attributes, their concept, and what would narrow it.

        >>> animals.find({"flies", "gives_milk"}).members
        ['bat']
        """
        if isinstance(attributes, Mapping):
            raise InputError("`find` takes attribute names, such as {'covering=fur', 'flies'}. `classify` takes a row.")
        return self._classifier().find([attributes] if isinstance(attributes, str) else list(attributes))
