"""What a kind of ontology must supply beside its `Hierarchy`. `ontostore.kinds` lists the kinds."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from msgspec import Struct

from ontostore.classify.classifier import Classifier, Database
from ontostore.classify.forecast import Forecast
from ontostore.conditions.rules import Rule
from ontostore.errors import ConflictError
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Editable
from ontostore.hierarchy.curated import Curated
from ontostore.model.context import Context
from ontostore.model.curation import Gone
from ontostore.model.graph import Graph
from ontostore.model.lookup import Lookup
from ontostore.model.objects import Objects
from ontostore.model.part import Part
from ontostore.model.recipe import Recipe
from ontostore.model.sets import Array, Sets
from ontostore.model.table import Table
from ontostore.model.version import Header, SizeOptions

Model = TypeVar("Model", bound=Hierarchy)
About = TypeVar("About", bound=Struct)

# A kind's part of the neutral copy: a record for all that is no array, and the arrays and parts by name.
Packed = tuple[Struct, Mapping[str, Array | Sets | Part | None]]


class Unpacker(Protocol):
    """A neutral copy, with the parts that all kinds share already read."""

    header: Header
    objects: Objects
    recipe: Recipe
    table: Table | None
    parts: dict[str, Part]

    def about(self, shape: type[About]) -> About: ...
    def has(self, name: str) -> bool: ...
    def array(self, name: str) -> Array: ...
    def sets(self, name: str) -> Sets: ...


class Reshaping(Protocol):
    """A curator's changes to the shape of a kind that allows them. Concepts go by number, and new ones come last."""

    ids: list[str]

    @property
    def changes_anything(self) -> bool: ...
    def rule_of(self, concept: int) -> Rule | None: ...
    def parsed(self, where: str | Iterable[str], under: int = 0, *, unseen: bool = False) -> Rule: ...
    def was_retired(self, rule: Rule) -> bool: ...
    def keep(self, concept: int) -> str: ...
    def add(self, label: str, rule: Rule | None, id: str | None = None) -> int: ...
    def change(self, concept: int, rule: Rule) -> None: ...
    def move(self, concept: int, parents: Sequence[int]) -> None: ...
    def retire(self, concept: int, successor: int | None) -> None: ...
    def bring_back(self, gone: Gone) -> int: ...
    def file(self, objects: Iterable[int], concept: int, *, remove: bool) -> None: ...
    def check_distinct(self, concept: int) -> None: ...
    def result(self) -> Editable: ...


class EntangledError(ConflictError):
    """Later work rests on a change. Its arguments are the ids of the concepts at stake, or none for the rows."""


@dataclass(frozen=True)
class Kind(Generic[Model]):
    hierarchy: type[Model]
    classifier: Callable[[Curated[Model], Database | None, float | None], Classifier[Model]]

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
    printed_query: str  # its own part: from the attributes that a row `has`, or else its `cells`, to each `concept`

    # Where the concepts stay as the rows change: the graph without its objects, which is all that classifying needs.
    # A folder writes either graph only when it is asked for, and Neo4j changes such a graph in place.
    outline: Callable[[Model], Graph] | None = None
    reshaping: Callable[[Curated[Model]], Reshaping] | None = None
    forecast: Callable[[Model], Forecast | None] | None = None  # where predictions follow from rules alone
    # From the models before a change, after it and now: the last without that change. It may raise `EntangledError`.
    undone: Callable[[Model, Model, Model], Model] | None = None
