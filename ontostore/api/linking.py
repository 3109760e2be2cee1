"""What a version's rows have to do with the user's graph: the query that is kept, and the links to their nodes."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from msgspec import structs

from ontostore.api.cypher import Cypher, Result, fetched, is_store
from ontostore.errors import InputError, option
from ontostore.hierarchy.base import Hierarchy
from ontostore.model.context import Context
from ontostore.model.table import Table
from ontostore.model.version import StoredQuery
from ontostore.prepare import take_rows
from ontostore.read import read_rows
from ontostore.store.catalogue import Catalogue
from ontostore.store.links import FoundNodes, row_keys
from ontostore.store.repository import Repository
from ontostore.text.formatting import counted


@dataclass
class Linking:
    """`link` is True to draw links, False to remove them, and None to go on as before."""

    repository: Repository
    source: object = None  # of the rows
    link: bool | None = None
    added_to: Hierarchy | None = None  # the rows are further ones, and not all
    afresh: bool = False  # the version owes nothing to an earlier query
    back_to: int | None = None  # the version whose rows and query return
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if self.link and not isinstance(self.source, Result):
            raise InputError(f"{option('link', True)} needs nodes to link. Read the rows with {option('cypher')}.")
        if self.link and self.query and self.query.source:
            raise InputError(
                f"{option('link', True)} draws edges within one database, so the store must be the source, "
                f"{self.query.source}."
            )
        if self.link and not self._nodes_are_here:
            raise InputError(f"{option('link', True)} needs a node in every row, as in: MATCH (film:Film) RETURN film")

    @property
    def query(self) -> StoredQuery | None:
        if not isinstance(self.source, Result):
            return None
        query = self.source.query
        return StoredQuery(query.text) if is_store(self.repository.engine, query.source, query.database) else query

    @property
    def _nodes_are_here(self) -> bool:
        return isinstance(self.source, Result) and bool(self.source.nodes and self.query and not self.query.source)

    def check(self, model: Hierarchy) -> None:
        if self.link and model.table is None:
            raise InputError(
                f"{option('link', True)} needs one row for each node. Return its attributes as a list, not as pairs."
            )

    def record(self, catalogue: Catalogue, new_version: bool = True) -> None:
        query = catalogue.query
        if self.back_to:
            query = catalogue.query_at(self.back_to)
        elif self.afresh or (self.query and not self.added_to):
            query = self.query
        latest = max(catalogue.published, default=0)
        if catalogue.query and not query:
            self.notes.append(
                f"{catalogue.name}@{latest} had a stored query, and this version does not. "
                f"`revert {catalogue.name}@{latest}` brings it back{', with its links' * catalogue.linked}."
            )
        catalogue.set_query(query, after=latest if new_version else latest - 1)
        catalogue.linked = catalogue.linked if self.link is None else self.link

    def found(self, model: Hierarchy) -> FoundNodes | None:
        if not isinstance(self.source, Result) or not self._nodes_are_here:
            return None
        if model.table is None:
            return None
        rows: Context | Table = take_rows(model.table, slice(len(self.added_to.objects) if self.added_to else 0, None))
        # Unless they have just been stored in this very order, and all of them.
        if not (self.afresh or self.added_to) or len(rows.objects) != len(self.source.nodes):
            rows = read_rows(self.source, model.schema, structs.replace(model.recipe, pairs=False))
        if len(rows.objects) != len(self.source.nodes):
            return None
        return FoundNodes(self.source.nodes, row_keys(rows), not self.added_to, self.source.turns)

    def _found_again(self, query: StoredQuery | None, model: Hierarchy) -> FoundNodes | None:
        """A row that returns has no edge that leads to its node."""
        if query and not query.source:
            with suppress(InputError):  # The query may no longer fit these rows.
                found = Linking(self.repository, fetched(Cypher(query.text), self.repository.engine)).found(model)
                return found and found._replace(are_all=False, only_unlinked=True)
        return None

    def settle(self, name: str, model: Hierarchy, lease: str) -> None:
        catalogue, found = self.repository.engine.catalogue(name), None
        if catalogue.linked:
            found = self._found_again(catalogue.query, model) if self.back_to else self.found(model)
        linked, changed, unlinked = self.repository.settle(name, lease, found, unlink=self.link is False)
        if found:
            self.notes.append(f"Linked {counted(linked, 'node')} by IN_CONCEPT.")
        if changed:
            self.notes.append(f"{counted(changed, 'node')} changed since the query ran. `update` links the rest.")
        if unlinked:
            why = ", for which this version has no row or no concept" * catalogue.linked
            self.notes.append(f"Removed the links of {counted(unlinked, 'node')}{why}.")

    def apply_to_latest(self, name: str) -> Sequence[str]:
        """For rows that make no new version. Their nodes may be new all the same."""
        before = self.repository.engine.catalogue(name)
        self.record(wanted := structs.replace(before), new_version=False)
        if wanted != before or (before.linked and self._nodes_are_here) or self.link is False:
            with self.repository.writing() as lease:
                with self.repository.engine.editing(name) as catalogue:
                    self.record(catalogue, new_version=False)
                self.settle(name, self.repository.get(name).model, lease)
        return self.notes


def stored_query(catalogue: Catalogue, given: Cypher | None) -> Cypher | None:
    """The query that `update` runs when it is given none, on the source that is `given` if one is."""
    query = catalogue.query
    if query is None:
        return given
    if given and given.source is not None:
        return replace(given, query=query.text, database=given.database or (query.source and query.database))
    if query.source and query.from_dump:
        raise InputError(
            f"The query of {catalogue.name!r} came in a dump, and would run on {query.source}. Nothing was sent there. "
            f"If that server is yours, name it again with {option('source', query.source)}."
        )
    return replace(given or Cypher(), query=query.text, source=query.source, database=query.database)


def link_again(repository: Repository, name: str) -> None:
    """After a drop or a repair: find the nodes of rows that have no edges."""
    if repository.engine.catalogue(name).linked:
        with repository.writing() as lease:
            latest = repository.get(name)
            Linking(repository, back_to=latest.address.number).settle(name, latest.model, lease)
