"""Making an ontology's `Term` nodes agree with its catalogue, in the transaction that holds the catalogue's lock."""

from functools import partial
from typing import Any

import neo4j

from ontostore.hierarchy.capabilities import Ruled
from ontostore.model.vocabulary import read_entry
from ontostore.store.catalogue import Address, Catalogue
from ontostore.store.engines.neo4j.labels import has_bare_labels, labelling
from ontostore.store.engines.neo4j.server import Server
from ontostore.store.terms import has_lasting_ids, ids_in_log, term_rows

_TERM = "(t:OntostoreTerm {ontology: $name, id: id})"
_RETURNED = "RETURN c.id, c.label, c['imported']"  # Named with a dot, an unused property draws a warning.


def _latest(catalogue: Catalogue) -> str:
    return catalogue.graph_name(max(catalogue.published, default=0))


def _run(where: Server | neo4j.Transaction, catalogue: Catalogue, query: str, **parameters: Any) -> list[Any]:
    run = where.stream if isinstance(where, Server) else where.run
    return list(run(query, name=catalogue.name, version=_latest(catalogue), **parameters))


def rules_in(where: Server | neo4j.Transaction, catalogue: Catalogue) -> dict[str, Ruled]:
    """Of the latest version's concepts, as the printed query looks them up."""
    query = (
        "MATCH (p:OntostorePoint {of: $of}) WHERE p.number >= 0 AND p['rule'] IS NOT NULL "
        "RETURN p.id, p.rule, p.definition"
    )
    found = _run(where, catalogue, query, of=str(Address(catalogue.name, max(catalogue.published, default=0))))
    return {id: (rule, definition) for id, rule, definition in found}


def wrong_terms(
    where: Server | neo4j.Transaction, catalogue: Catalogue, only: set[str] | None = None
) -> tuple[list[dict[str, Any]], list[str]]:
    """The properties of the terms that are wrong or missing, and the ids of those that are not needed."""
    run, lasting, bare = partial(_run, where, catalogue), has_lasting_ids(catalogue), has_bare_labels(where)
    every = "MATCH (t:OntostoreTerm {ontology: $name}) WHERE t.id IS NOT NULL"
    present = {
        term["id"]: (term, versions, joined, is_bare)
        for term, versions, joined, is_bare in run(
            (every if only is None else f"UNWIND $ids AS id MATCH {_TERM}")
            + " RETURN properties(t), [(t)-[:LATEST]->(c:OntostoreConcept) | c.version], COUNT { (t)--() }, t:Term",
            ids=list(only or ()),
        )
    }
    # A lattice's concept that has lost its words keeps its term while that has edges of the user's.
    wanted = {id for id, (_, versions, joined, _) in present.items() if lasting or joined > len(versions)}
    if lasting and only is None:
        concepts = run("MATCH (c:OntostoreConcept {version: $version}) WHERE c.number >= 0 " + _RETURNED)
    else:
        concepts = run(
            "UNWIND $ids AS id MATCH (c:OntostoreConcept {version: $version, id: id}) " + _RETURNED,
            ids=list(ids_in_log(catalogue) | wanted | (only if only and lasting else set())),
        )
    given = {id: read_entry(source) for id, _, source in concepts if source}
    rows = term_rows(catalogue, {id: label for id, label, *_ in concepts}, given, rules_in(where, catalogue))
    rows = {id: row for id, row in rows.items() if only is None or id in only}

    def is_right(id: str) -> bool:
        term, versions, _, is_bare = present.get(id, ({}, [], 0, None))
        linked = versions == ([] if rows[id]["deprecated"] else [_latest(catalogue)])
        return (
            linked
            and is_bare == bare
            and all((term.get(key) or None) == (value or None) for key, value in rows[id].items())
        )

    return [row for id, row in rows.items() if not is_right(id)], list(present.keys() - rows.keys())


def save_terms(transaction: neo4j.Transaction, catalogue: Catalogue, only: set[str] | None = None) -> None:
    """A term is changed in place and never made anew, since the user may have drawn edges to it."""
    run, (wrong, spare) = partial(_run, transaction, catalogue), wrong_terms(transaction, catalogue, only)
    unlinked = "CALL (t) { MATCH (t)-[old:LATEST]->(:OntostoreConcept) DELETE old }"
    if wrong:
        label = labelling("t", "Term", has_bare_labels(transaction))
        run(
            f"UNWIND $rows AS row WITH row, row.id AS id MERGE {_TERM} {label} SET t += row WITH t, id {unlinked} "
            "MATCH (c:OntostoreConcept {version: $version, id: id}) CREATE (t)-[:LATEST]->(c)",
            rows=wrong,
        )
    if spare:
        # These are of dropped versions, or of a lattice. One that has edges of the user's stays for their sake.
        run(
            f"UNWIND $ids AS id MATCH {_TERM} {unlinked} "
            "SET t.deprecated = true, t.replaced_by = null WITH t WHERE NOT EXISTS { (t)--() } DELETE t",
            ids=spare,
        )
