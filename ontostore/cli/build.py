"""`ontostore build`."""

from functools import partial
from typing import Annotated, Unpack

import ontostore
from ontostore.cli import options
from ontostore.cli.making import store_made
from ontostore.cli.parameters import Option


def build(
    source: options.Rows = None,
    min_support: options.MinSupport = None,
    max_concepts: options.MaxConcepts = None,
    aoc: Annotated[bool, Option("--aoc", help="Keep only concepts that introduce an attribute or an object.")] = False,
    algorithm: Annotated[
        str, Option(metavar="NAME", help="auto, hybrid, nextclosure or nourine. All give the same lattice.")
    ] = "auto",
    threads: Annotated[int | None, Option(metavar="N", help="By default one for each core.")] = None,
    **given: Unpack[options.Making],
) -> None:
    """Store the concept lattice of a table or a context as a new version."""
    make = partial(ontostore.build, min_support=min_support, max_concepts=max_concepts, aoc=aoc)
    store_made(partial(make, algorithm=algorithm, threads=threads), source, given)
