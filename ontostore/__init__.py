"""Concept hierarchies from tables, kept in a graph database."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ontostore._version import __version__ as __version__
from ontostore.errors import InputError, NotFoundError, OntostoreError, StoreError, TooLargeError

if TYPE_CHECKING:
    from ontostore.api.approximate import approximate
    from ontostore.api.build import build
    from ontostore.api.cypher import Cypher
    from ontostore.api.factors import factors
    from ontostore.api.history import authoring
    from ontostore.api.ontology import Ontology
    from ontostore.api.store import Store, connect
    from ontostore.api.stored import StoredOntology
    from ontostore.api.taxonomy import taxonomy
    from ontostore.api.vocabulary import import_

__all__ = [
    "Cypher",
    "InputError",
    "NotFoundError",
    "Ontology",
    "OntostoreError",
    "Store",
    "StoreError",
    "StoredOntology",
    "TooLargeError",
    "approximate",
    "authoring",
    "build",
    "connect",
    "factors",
    "import_",
    "taxonomy",
]

# Imported on first use, so that a lattice does not wait for scipy, which `approximate` needs.
_MODULE_OF = {
    "approximate": "approximate",
    "authoring": "history",
    "build": "build",
    "factors": "factors",
    "taxonomy": "taxonomy",
    "import_": "vocabulary",
    "Cypher": "cypher",
    "Ontology": "ontology",
    "Store": "store",
    "connect": "store",
    "StoredOntology": "stored",
}


def __getattr__(name: str) -> Any:
    if name == "rough":
        return import_module("ontostore.rough")
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'ontostore' has no attribute {name!r}")
    return getattr(import_module(f"ontostore.api.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
