"""What a kind of ontology must supply beside its `Hierarchy`. `ontostore.kinds` lists the kinds."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from msgspec import Struct, structs

from ontostore.errors import InputError, option
from ontostore.model.answers import Classification, Found
from ontostore.model.confidence import SURE_AT, WITH_UNSEEN_VALUE
from ontostore.model.context import Context
from ontostore.model.curated import Curated
from ontostore.model.graph import Graph
from ontostore.model.hierarchy import Hierarchy
from ontostore.model.lookup import Lookup
from ontostore.model.objects import Objects
from ontostore.model.recipe import Recipe
from ontostore.model.rule import Rule
from ontostore.model.sets import Array, Sets
from ontostore.model.table import Table
from ontostore.model.version import Header, SizeOptions

Model = TypeVar("Model", bound=Hierarchy)
About = TypeVar("About", bound=Struct)

# A kind's part of the neutral copy: a record for all that is no array, and the arrays by name.
Packed = tuple[Struct, Mapping[str, Array | Sets | None]]


class Unpacker(Protocol):
    """A neutral copy, with the parts that all kinds share already read."""

    header: Header
    objects: Objects
    recipe: Recipe
    table: Table | None

    def about(self, shape: type[About]) -> About: ...
    def has(self, name: str) -> bool: ...
    def array(self, name: str) -> Array: ...
    def sets(self, name: str) -> Sets: ...


class Database(Protocol):
    """The graph of one stored version."""

    def ask(self, query: str, **parameters: Any) -> list[dict[str, Any]]:
        """Run a query that both engines understand, with `$version` bound."""

    def in_batches(self, rows: Sequence[Sequence[int]], answer: Callable[[list[list[int]]], list[Any]]) -> list[Any]:
        """One answer for each row, from a function that takes a few hundred distinct rows at a time."""

    def walk_down(self, rows: list[list[int]]) -> list[list[int]]:
        """For each list of attribute numbers, the most specific concepts that the NARROWS tree leads to."""


class Classifier(ABC, Generic[Model]):
    """Answers questions about objects. The database finds the concepts; without one, they are found in memory."""

    def __init__(self, curated: Curated[Model], database: Database | None = None, sure_at: float | None = None) -> None:
        if sure_at is not None and not 0 < sure_at <= 1:
            raise InputError(f"{option('sure_at')} is a confidence above 0 and up to 1, such as 0.9; not {sure_at:g}.")
        self.curated, self.model, self.database, self.sure_at = curated, curated.model, database, sure_at

    def predicting(self, answer: Classification, label: str, confidence: float) -> Classification:
        """The answer with a prediction. A value that no stored row has keeps that from being sure."""
        confidence = round(min(confidence, WITH_UNSEEN_VALUE if answer.unseen else 1), 4)
        sure = confidence >= (self.sure_at or SURE_AT) and not answer.unseen
        return structs.replace(answer, prediction=label, confidence=confidence, sure=sure)

    @abstractmethod
    def rows(self, rows: Context | Table) -> list[Classification]: ...

    @abstractmethod
    def stored_object(self, number: int) -> Classification: ...

    @abstractmethod
    def attributes(self, names: list[str]) -> Classification: ...

    def neighbours(self, names: Iterable[str]) -> Classification:
        raise InputError(f"The objects of {self.model.noun} have no neighbours. Give a {option('row')} instead.")

    def find(self, names: list[str]) -> Found:
        raise InputError(f"`find` needs a lattice or a taxonomy, and this is {self.model.noun}. Use `classify`.")


class Reshaping(Protocol):
    """A curator's changes to the rules of a kind that has them. Concepts go by number, and new ones come last."""

    rules: list[Rule | None]  # None for a concept that is retired

    @property
    def changes_anything(self) -> bool: ...
    def parsed(self, where: str | Iterable[str], under: int = 0) -> Rule: ...
    def was_retired(self, rule: Rule) -> bool: ...
    def add(self, label: str, rule: Rule) -> int: ...
    def change(self, concept: int, rule: Rule | None) -> None: ...
    def check_distinct(self, concept: int) -> None: ...
    def result(self) -> tuple[Hierarchy, list[str | None]]: ...


@dataclass(frozen=True)
class Kind(Generic[Model]):
    hierarchy: type[Model]
    classifier: type[Classifier[Model]]

    # Other rows under the same cuts, rules or base sets. The array gives each row's earlier place, or -1 if it is new.
    refile: Callable[[Model, Context | Table, Array, SizeOptions], Model]
    # What its recipe makes of rows afresh. The listed concepts must stay; if there are any, the objects are its own.
    relearn: Callable[[Model, Context | Table, Sequence[int], SizeOptions], Model]
    # One ontology from two and their joined rows. The concepts that have words must stay.
    merge: Callable[[Curated[Model], Curated[Model], Context | Table, SizeOptions], Model]

    graph: Callable[[Model], Graph]
    pack: Callable[[Model], Packed]
    unpack: Callable[[Unpacker], Model]
    shapes: Callable[[Model], Iterator[tuple[str, bool]]]  # whether each stored array fits the counts
    order_flaws: Callable[[Model], Iterator[str]]  # what is wrong with its order, once the shapes are right

    lookup: Callable[[Model], Lookup]
    printed_query: str  # its own part, from a row's `cells` to each `concept`; `$attributes` stands for a shared step

    reshaping: Callable[[Curated[Model]], Reshaping] | None = None
