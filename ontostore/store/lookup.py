"""The printed query, which classifies a row of raw values in Neo4j, and what it looks up there."""

import re
from dataclasses import replace
from textwrap import indent

from ontostore.files import query_beside
from ontostore.hierarchy.base import Hierarchy
from ontostore.kinds import kind_named
from ontostore.model.lookup import Lookup
from ontostore.read.raw_values import readings

_SHARED_STEP = re.compile(r"(?m)^( *)\$(attributes|tidy|spelt|plain|words)\n")


def lookup_of(model: Hierarchy, graph: str) -> Lookup:
    own = kind_named(model.kind).lookup(model)
    columns = {name: each | own.columns.get(name, {}) for name, each in readings(model.schema, model.recipe).items()}
    # A query of an earlier release would find nothing in such a column. It refuses a kind that it does not know.
    has_text = any(each["kind"] in ("text", "path") or "\n" in each.get("separators", ()) for each in columns.values())
    whole = {"kind": model.kind + " with text" * has_text, "graph": graph, "concepts": len(model.parents)}
    return replace(own, whole=whole | own.whole, columns=columns)


def printed_query(kind: str) -> str:
    """Its first line alone names the parameters, so that a user can put a MATCH of their own in its place."""
    query = query_beside(__file__, "read_row") + kind_named(kind).printed_query + query_beside(__file__, "answer")
    return _SHARED_STEP.sub(lambda step: indent(query_beside(__file__, step[2]), step[1]), query).replace(
        "$kind", repr(kind)
    )
