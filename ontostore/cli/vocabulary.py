"""`ontostore import`."""

from functools import partial
from typing import Annotated, Unpack

import ontostore
from ontostore.cli import options
from ontostore.cli.making import store_made
from ontostore.cli.parameters import Option


def import_(
    source: options.Rows = None,
    parent: Annotated[str | None, Option(metavar="COLUMN", help="In a table of concepts, each one's parent.")] = None,
    levels: Annotated[
        str | None, Option(metavar="A,B", help="In a table of concepts, a column for each level.")
    ] = None,
    filed_in: options.FiledIn = None,
    separator: Annotated[str | None, Option(metavar="TEXT", help="What parts the levels of a path, if not >.")] = None,
    as_: Annotated[
        str | None, Option("--as", metavar="skos|owl", help="Which concepts to take, if RDF has both.")
    ] = None,
    base_iri: Annotated[str | None, Option(metavar="IRI", help="What the file's relative IRIs start with.")] = None,
    **given: Unpack[options.Making],
) -> None:
    """Store a hierarchy that you have: SKOS, OWL, a list of paths, or a table of concepts or of filed objects."""
    make = partial(ontostore.import_, parent=parent, levels=levels or (), filed_in=filed_in)
    store_made(partial(make, separator=separator, as_=as_, base_iri=base_iri), source, given)
