"""Verifying a store: each neutral copy against its hash and itself, and each graph against its copy."""

import shlex
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any

import numpy as np

from ontostore.errors import NotFoundError, StoreError, option
from ontostore.kinds import graph_of
from ontostore.model.answers import Problem, Report
from ontostore.model.graph import Edges, Nodes, values_between
from ontostore.model.sets import Array
from ontostore.progress import report
from ontostore.store.catalogue import Address, Catalogue
from ontostore.store.engines.base import Reader
from ontostore.store.lookup import lookup_of
from ontostore.store.repository import Repository
from ontostore.store.soundness import flaws_of
from ontostore.store.version import Version
from ontostore.text.formatting import counted

_NODES_AT_ONCE = 25_000


class RepairReport(Report, frozen=True):
    """The outcome of checking a store and repairing it. Its `problems` are those that remain."""

    repaired: list[Problem]


def check_store(repository: Repository, reference: str | None) -> Report:
    if not repository.engine.exists:
        raise NotFoundError(f"There is no store {repository.engine.location}. Choose one with {option('store')}.")
    checked: list[str] = []
    problems: list[Problem] = []
    if reference is None:
        catalogues = repository.engine.catalogues(on_damage=lambda what: problems.append(Problem("catalogue", what)))
        chosen = [(catalogue, catalogue.published) for catalogue in catalogues]
    else:
        chosen = [repository.resolve(reference)]
    for catalogue, numbers in chosen:
        for number in numbers:
            where = str(Address(catalogue.name, number))
            report(f"Checking {where}")
            with suppress(NotFoundError):  # dropped meanwhile
                problems += [Problem(where, what) for what in _damage_of(repository, catalogue, number)]
                checked.append(where)
    return Report(checked, problems)


def repair_store(repository: Repository, reference: str | None) -> RepairReport:
    before = check_store(repository, reference)
    remaining = [problem for problem in before.problems if problem.where not in before.checked]
    repaired: list[Problem] = []
    for where in before.checked:
        if found := [problem for problem in before.problems if problem.where == where]:
            try:
                version = repository.get(where)
                if not list(_flaws_in_copy(version)):
                    repository.repair(version)
                    repaired += [] if (left := check_store(repository, where).problems) else found
                    found = left
            except StoreError as error:
                found = list(dict.fromkeys([*found, Problem(where, str(error))]))
            remaining += found
    return RepairReport(before.checked, remaining, repaired)


def require_whole_graph(repository: Repository, version: Version) -> None:
    """A quick look, in which a large set of nodes or edges is only counted."""
    if flaws := _flaws_in_graph(repository, version, quick=True):
        raise StoreError(
            f"{version.address} is damaged. {flaws[0]} "
            f"`ontostore check {shlex.quote(version.address.name)} --repair` rebuilds it in place."
        )


def _damage_of(repository: Repository, catalogue: Catalogue, number: int) -> list[str]:
    address = Address(catalogue.name, number)
    try:
        # Not the repository's open version, which may remember what the files no longer hold.
        with closing(Version(repository.engine, address, catalogue.slots[number], repository.rebuild_graph)) as version:
            flaws = list(_flaws_in_copy(version)) or _flaws_in_graph(repository, version, quick=False)
            return version.damage + flaws
    except StoreError as error:
        return [str(error)]


def _flaws_in_copy(version: Version) -> Iterator[str]:
    header, model = version.decoded()
    if header != version.header:
        yield "The catalogue's header differs from the one in the neutral copy."
    yield from (f"The neutral copy is unsound: {flaw}." for flaw in flaws_of(header, model))


def _flaws_in_graph(repository: Repository, version: Version, quick: bool) -> list[str]:
    catalogue = repository.engine.catalogue(version.address.name)
    if version.slot_in(catalogue).archived:
        return []
    # A file that is written on demand proves by its checksum that it is still as it was written.
    graph = graph_of(version.model, whole=bool(repository.shared))
    flaws = version.read(
        lambda reader: [
            *(line for nodes in graph.nodes for line in _compare_nodes(reader, nodes, quick)),
            *(
                line
                for edges in graph.edges
                for line in _compare_edges(reader, edges, graph.numbers(edges.source), quick)
            ),
        ],
        objects=bool(repository.shared),
    )
    while not flaws and (flaws := list(_flaws_in_shared_graph(repository, version, catalogue))):
        if (now := repository.engine.catalogue(catalogue.name)) == catalogue:
            break
        catalogue, flaws = now, []  # A writer came in between, so look again.
    return flaws


def _flaws_in_shared_graph(repository: Repository, version: Version, catalogue: Catalogue) -> Iterator[str]:
    shared, address = repository.shared, version.address
    if not shared or version.slot_in(catalogue).archived:
        return
    # A version of an older release has no lookup and no terms until it is settled as the latest.
    is_served = address.number == catalogue.published[-1] and not (
        address.name in shared.unsettled() or repository.is_behind
    )
    graph = catalogue.graph_name(address.number)
    if (is_served or shared.has_lookup(address)) and not shared.holds_lookup(address, lookup_of(version.model, graph)):
        yield "What the printed query looks up is wrong or missing."
    if is_served and not shared.has_true_terms(catalogue):
        yield "The graph has wrong or missing Term nodes."
    if nodes := shared.mislabelled(graph):
        yield f"The graph has {counted(nodes, 'node')} with the wrong labels."


def _differs(what: str, found: int, expected: int, example: str | None) -> list[str]:
    causes = [f"has {found:,} {what} where {expected:,} belong"] if found != expected else []
    if example:
        causes.append(f"has wrong or missing {what}, first at {example}")
    return [f"The graph {' and '.join(causes)}."] if causes else []


def _between(numbers: Array, start: int, stop: int) -> dict[str, int]:
    """The bounds on the numbers of the nodes in some places."""
    return {"start": int(numbers[start]), "stop": int(numbers[:stop][-1]) + 1}


def _compare_nodes(reader: Reader, nodes: Nodes, quick: bool) -> list[str]:
    match = f"MATCH (n:{nodes.label} {{version: $version}}) WHERE n.number >= $start"
    fields = ", ".join(f"n.{name}" for name in ["number", *nodes.properties])
    (present,) = reader.run(f"{match} RETURN count(n) AS found", {"start": 0})
    wrong = None
    for start in range(0, 0 if quick and nodes.count > _NODES_AT_ONCE else nodes.count, _NODES_AT_ONCE):
        stop = min(start + _NODES_AT_ONCE, nodes.count)
        rows = reader.run(f"{match} AND n.number < $stop RETURN {fields}", _between(nodes.numbers, start, stop))
        found = {row["n.number"]: tuple(row.values())[1:] for row in rows}
        wrong = next((row[0] for row in nodes.rows(start, stop) if found.get(row[0]) != row[1:]), None)
        if wrong is not None:
            break
    example = None if wrong is None else f"{nodes.label} number {wrong}"
    return _differs(f"{nodes.label} nodes", present["found"], nodes.count, example)


def _compare_edges(reader: Reader, edges: Edges, sources: Array, quick: bool) -> list[str]:
    fields = "".join(f", edge.{name}" for name in edges.properties)
    match = (
        f"MATCH (source:{edges.source} {{version: $version}})-[edge:{edges.type}]->(target:{edges.target}) "
        "WHERE source.number >= $start AND source.number < $stop"
    )
    if quick and edges.count > _NODES_AT_ONCE:
        (present,) = reader.run(f"{match} RETURN count(*) AS found", _between(sources, 0, len(sources)))
        return _differs(f"{edges.type} edges", present["found"], edges.count, None)
    query = f"{match} RETURN source.number, target.number, target.version = source.version AS inside{fields}"
    count, wrong = 0, None
    for start in range(0, len(edges.targets), _NODES_AT_ONCE):
        block = edges.targets.block(start, start + _NODES_AT_ONCE)
        first = int(edges.targets.offsets[start])
        columns = [values_between(column, first, first + len(block.members)) for column in edges.properties.values()]
        ends = (
            sources[block.owners + start].tolist(),
            block.members.tolist(),
            np.ones(len(block.members), bool).tolist(),
        )
        rows = reader.run(query, _between(sources, start, start + _NODES_AT_ONCE))
        count += len(rows)
        odd = {_hashable(row.values()) for row in rows} ^ set(map(_hashable, zip(*ends, *columns, strict=True)))
        if odd and wrong is None:
            wrong = f"{edges.source} number {min(edge[0] for edge in odd)}"
    return _differs(f"{edges.type} edges", count, edges.count, wrong)


def _hashable(values: Any) -> tuple[Any, ...]:
    return tuple(tuple(value) if isinstance(value, list) else value for value in values)
