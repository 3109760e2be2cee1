"""The kinds of ontology. Each is a folder whose `kind.py` defines `KIND`; nothing outside it asks which kind it has."""

from dataclasses import replace
from importlib import import_module
from typing import Any

from ontostore.errors import StoreError
from ontostore.hierarchy.base import Hierarchy
from ontostore.kind import Kind
from ontostore.model.graph import Graph

KINDS = ("lattice", "taxonomy", "approximate")


def kind_named(name: str) -> Kind[Any]:
    if name not in KINDS:
        raise StoreError(f"This release knows no ontology of the kind {name!r}. Upgrade ontostore.")
    return import_module(f"ontostore.kinds.{name}.kind").KIND


def graph_of(model: Hierarchy, name: str = "", *, whole: bool = True) -> Graph:
    """Unless it must be `whole`, it is only what classifying needs."""
    kind = kind_named(model.kind)
    return replace((kind.graph if whole else kind.outline or kind.graph)(model), name=name)
