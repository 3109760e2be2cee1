"""`ontostore taxonomy`."""

from functools import partial
from typing import Annotated, Unpack

import ontostore
from ontostore.cli import options
from ontostore.cli.making import store_made
from ontostore.cli.parameters import Option


def taxonomy(
    source: options.Rows = None,
    by: Annotated[
        list[str] | None, Option(metavar="A,B", help="Split by these columns first, a concept for each value.")
    ] = None,
    max_concepts: Annotated[
        int | None, Option(metavar="N", help="Learn at most this many, the top included. By default it chooses.")
    ] = None,
    **given: Unpack[options.Making],
) -> None:
    """Store a small hierarchy of concepts that are each defined by a rule, as a new version."""
    store_made(partial(ontostore.taxonomy, by=by or (), max_concepts=max_concepts), source, given)
