"""The printed queries, which classify raw values in Neo4j, and what they look up there."""

import re
from dataclasses import replace
from string import Template
from textwrap import indent

from ontostore.files import query_beside
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Defined
from ontostore.kinds import kind_named
from ontostore.model.lookup import Lookup
from ontostore.read.raw_values import readings
from ontostore.store.links import GATES, is_our_link

_TERM = """OPTIONAL MATCH (end:OntostoreTerm {ontology: name, id: concept.id})
WITH end, place WHERE end IS NOT NULL OR date('ontostore: a term was deleted, so run `check --repair`') IS NULL
"""
_STEP = re.compile(r"(?m)^( *)\$(\w+)\n")


def lookup_of(model: Hierarchy, graph: str) -> Lookup:
    own = kind_named(model.kind).lookup(model)
    columns = {name: each | own.columns.get(name, {}) for name, each in readings(model.schema, model.recipe).items()}
    # A query of an earlier release would find nothing in such a column. It refuses a kind that it does not know.
    has_text = any(each["kind"] in ("text", "path") or "\n" in each.get("separators", ()) for each in columns.values())
    whole = {"kind": model.kind + " with text" * has_text, "graph": graph, "concepts": len(model.parents)}
    return replace(own, whole=whole | own.whole, columns=columns)


def printed_query(kind_name: str, link: bool = False) -> str:
    """Its first line alone names the parameters, so that a user can put lines of their own in its place."""
    kind = kind_named(kind_name)
    by_attributes = issubclass(kind.hierarchy, Defined)
    own = {
        "placing": kind.printed_query,
        "described": "$attributes\n" if by_attributes else "cells\n",
        "end": _TERM if kind.hierarchy.lasting else "WITH concept AS end, place\n",
    }

    def with_steps(text: str) -> str:
        return _STEP.sub(
            lambda step: indent(with_steps(own.get(step[2]) or query_beside(__file__, step[2])), step[1]), text
        )

    return Template(with_steps(query_beside(__file__, "link" if link else "classify"))).safe_substitute(
        kind=repr(kind_name),
        description="has" if by_attributes else "cells",
        gates=GATES,
        is_our_link=is_our_link("end", "name"),
    )
