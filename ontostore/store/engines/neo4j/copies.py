"""Neutral copies in Neo4j. Their nodes have no `version` property, so users' queries never meet them.

A copy's first node has an edge to each segment of its rows, and a segment goes with its last such edge.
"""

import zlib
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from ontostore.store.catalogue import Address
from ontostore.store.engines.neo4j.lease import Lease
from ontostore.store.engines.neo4j.server import Server
from ontostore.store.neutral import Copy

_CHUNK_BYTES = 1 << 20
_SEGMENTS_AT_ONCE = 16

_CHUNKS = "MATCH (c:OntostoreCopy {of: $version}) WHERE c.number >= 0"
_FIRST = "MATCH (c:OntostoreCopy {of: $version, number: 0})"
_SEGMENT = "(s:OntostoreSegment {ontology: $name, hash: hash})"
# Under this lock, no segment is deleted between being found and getting a new edge.
_LOCKED = "MATCH (o:OntostoreOntology {name: $name}) SET o.edited = timestamp() WITH o"


def read_copy(server: Server, address: Address) -> bytes:
    chunks = server.read(
        f"{_CHUNKS} RETURN c.bytes AS bytes, c.compressed AS compressed ORDER BY c.number", version=str(address)
    )
    with suppress(TypeError, zlib.error):  # The caller finds that the hash differs.
        return b"".join(zlib.decompress(each["bytes"]) if each["compressed"] else each["bytes"] for each in chunks)
    return b"damaged"


def read_segments(server: Server, name: str, digests: Sequence[str]) -> dict[str, bytes]:
    return dict(server.stream(f"UNWIND $all AS hash MATCH {_SEGMENT} RETURN hash, s.bytes", name=name, all=digests))


class CopyWriter:
    def __init__(self, address: Address, lease: Lease) -> None:
        self._address, self._lease = address, lease

    def _run(self, query: str, **parameters: Any) -> Any:
        version, name = str(self._address), self._address.name
        return self._lease.commit_once(
            version, lambda begun: begun.run(query, parameters, version=version, name=name).value()[0]
        )

    def keep(self, copy: Copy) -> None:
        for number, start in enumerate(range(0, len(copy.main), _CHUNK_BYTES)):
            self._run(
                "CREATE (:OntostoreCopy {of: $version, number: $number, bytes: $bytes}) RETURN 1",
                number=number,
                bytes=copy.main[start : start + _CHUNK_BYTES],
            )
        link = "CREATE (c)-[:HAS_SEGMENT]->(s) RETURN collect(hash)"
        shared = self._run(f"{_LOCKED} {_FIRST} UNWIND $all AS hash MATCH {_SEGMENT} {link}", all=list(copy.sound))
        lacking = list(copy.segments.keys() - shared)
        for start in range(0, len(lacking), _SEGMENTS_AT_ONCE):
            self._run(
                f"{_LOCKED} {_FIRST} UNWIND keys($all) AS hash MERGE {_SEGMENT} SET s.bytes = $all[hash] {link}",
                all={digest: copy.packed(digest) for digest in lacking[start : start + _SEGMENTS_AT_ONCE]},
            )

    def compress(self) -> None:
        while chunks := self._run(
            f"{_CHUNKS} AND c.compressed IS NULL WITH c LIMIT 1 RETURN collect([c.number, c.bytes])"
        ):
            self._run(
                "MATCH (c:OntostoreCopy {of: $version, number: $number}) SET c.bytes = $bytes, c.compressed = true "
                "RETURN count(*)",
                number=chunks[0][0],
                bytes=zlib.compress(chunks[0][1], 3),
            )

    def delete(self) -> None:
        while self._run(f"{_CHUNKS} WITH c LIMIT 8 DETACH DELETE c RETURN count(*)"):
            pass
        unused = "MATCH (s:OntostoreSegment {ontology: $name}) WHERE s.hash IS NOT NULL AND NOT (s)<-[:HAS_SEGMENT]-()"
        while self._run(f"{_LOCKED} {unused} WITH s LIMIT {_SEGMENTS_AT_ONCE} DETACH DELETE s RETURN count(*)"):
            pass
