"""Whether our nodes carry bare labels, such as `Concept`, beside those that start with `Ontostore`.

A database whose owner uses one of those labels gets none of them from us. The store's settings record that.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import neo4j

from ontostore.errors import StoreError
from ontostore.store.engines.neo4j.server import Server

BARE_LABELS = ("Concept", "Object", "Attribute", "Term")

_SETTING = "MATCH (settings:OntostoreSettings) RETURN settings.bare_labels AS bare"
_NODES_PER_BATCH = 20_000
_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|(?:`[^`]*`)+|\w+|\S""", re.DOTALL)


class CollisionError(StoreError):
    """A constraint of the user's on a bare label refuses our nodes."""


@contextmanager
def explaining_collisions() -> Iterator[None]:
    try:
        yield
    except StoreError as error:
        is_constraint = "Constraint" in (getattr(error.__cause__, "code", None) or "")
        if is_constraint and (label := next((each for each in BARE_LABELS if f"`{each}`" in str(error)), None)):
            raise CollisionError(
                f"{error} A constraint of yours on :{label} meets our nodes, which carry that label too. "
                "Run `ontostore migrate --no-bare-labels` to take it off them, and try again."
            ) from None
        raise


def has_bare_labels(where: Server | neo4j.Transaction) -> bool:
    settings = where.read(_SETTING) if isinstance(where, Server) else where.run(_SETTING).data()
    return all(each["bare"] for each in settings)  # A store of an older release has no settings.


def labelling(variable: str, label: str, bare: bool) -> str:
    """The clause that gives one of our nodes its bare label, or takes it away."""
    return f"{'SET' if bare else 'REMOVE'} {variable}:{label}"


def decide_labels(server: Server) -> None:
    """At a store's first write. One that an older release has written to stays as it is."""
    if not server.read(_SETTING):
        is_older = server.read("MATCH (o:OntostoreOntology) RETURN 1 LIMIT 1")
        _record(server, bool(is_older) or not _uses_a_bare_label(server), "ON CREATE")


def _uses_a_bare_label(server: Server) -> bool:
    for kind in ("CONSTRAINTS", "INDEXES"):
        schema = server.read(f"SHOW {kind} YIELD entityType, labelsOrTypes WHERE entityType = 'NODE'")
        if any(label in BARE_LABELS for each in schema for label in each["labelsOrTypes"] or ()):
            return True
    return any(server.read(f"MATCH (n:{label}) RETURN 1 LIMIT 1") for label in BARE_LABELS)


def _record(server: Server, bare: bool, when: str = "") -> None:
    # Under the store's lock, so that two first writers make one node.
    server.write(
        "MERGE (lock:OntostoreLock {name: 'store'}) SET lock.taken = timestamp() "
        f"MERGE (settings:OntostoreSettings) {when} SET settings.bare_labels = $bare",
        bare=bare,
    )


def switch_labels(server: Server, bare: bool) -> None:
    """Safe to repeat, which is how an interrupted switch is finished."""
    _record(server, bare)
    for label in BARE_LABELS:
        query = (
            f"MATCH (n:Ontostore{label}) WHERE (n:{label}) <> $bare WITH n LIMIT {_NODES_PER_BATCH} "
            f"{labelling('n', label, bare)} RETURN count(*) AS nodes"
        )
        with explaining_collisions():
            while server.write(query, bare=bare)[0]["nodes"]:
                pass


def as_if_bare(query: str) -> str:
    """A user's query, without comments, in which a bare label also finds those of our nodes that do not carry it."""
    tokens = list(_TOKEN.finditer(query))
    words = ["", *(token[0] for token in tokens)]
    in_map, in_labels, replaced = [False], False, {}
    for place, word in enumerate(words[1:], 1):
        before = words[place - 1]
        expects_label = in_labels and before.upper() in (":", "IS", "|", "&", "!", "(")
        if word in "([{":
            in_map.append(word == "{" and before.upper() not in ("EXISTS", "COUNT", "COLLECT", "CALL", ")"))
        elif word in ")]}":
            in_map = in_map[:-1] or [False]
        if expects_label:
            if (label := word.strip("`")) in BARE_LABELS:
                replaced[tokens[place - 1].start()] = f"({label}|Ontostore{label})"
        elif word == ":" and in_labels:
            replaced[tokens[place - 1].start()] = "&"  # Neo4j takes no `:A:B` beside an `A|B`.
        elif word == ":":
            in_labels = not (in_map[-1] and words[max(place - 2, 0)] in ("{", ","))
        else:
            in_labels = word.upper() == "IS" or (in_labels and word in ("|", "&", ")"))
    return _TOKEN.sub(lambda token: replaced.get(token.start(), token[0]), query)


def as_written(column: str) -> str:
    """A column without an alias is named by its expression."""
    return re.sub(r"\((\w+)\|Ontostore\1\)", r"\1", column)
