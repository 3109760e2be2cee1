"""`ontostore approximate` and `ontostore bounds`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Unpack

import ontostore
from ontostore.api.store import Store
from ontostore.api.stored import StoredOntology
from ontostore.cli import options
from ontostore.cli.making import store_made
from ontostore.cli.output import say, say_json
from ontostore.cli.parameters import Argument, Option
from ontostore.errors import InputError, NotFoundError
from ontostore.hierarchy.capabilities import Rough
from ontostore.hierarchy.notes import name_of
from ontostore.text.formatting import listed
from ontostore.text.names import split_names


def approximate(
    source: Annotated[
        str | None,
        Argument(metavar="FILE|NAME", help="A table, a space file, an OWL or SKOS file, or a stored ontology."),
    ] = None,
    method: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="clusters (the default for a table), neighbourhoods (for a space), components or cliques.",
        ),
    ] = None,
    strict: Annotated[bool, Option(help="Give every object one most specific certain concept.")] = True,
    space: Annotated[
        Path | None, Option(metavar="FILE", help="A space file or a table: the similarity for a crisp ontology.")
    ] = None,
    max_concepts: Annotated[int | None, Option(metavar="N", help="Cut the clusters to at most this many.")] = None,
    **given: Unpack[options.Making],
) -> None:
    """Store an approximate ontology, whose concepts have certain and possible members, as a new version."""
    make = partial(ontostore.approximate, method=method, strict=strict, space=space, max_concepts=max_concepts)
    store_made(make, source, given, _stored_source)


def _stored_source(store: Store, source: str) -> StoredOntology | None:
    """A file comes before a stored ontology of the same name."""
    if source == "-" or (Path(source).exists() and not Path(source).is_dir()):
        return None
    try:
        return store.get(source)
    except InputError as error:
        if isinstance(error, NotFoundError) and not Path(source).suffix:
            raise NotFoundError(f"There is no file {source}. {error}") from None
        return None


def bounds(
    reference: options.Reference,
    objects: Annotated[list[str], Option("--set", metavar="A,B", help="Stored objects, with commas between them.")],
    store: options.StoreOption = None,
    as_json: options.Json = False,
) -> None:
    """Find the most specific concepts that include some objects (MSC), and the most general ones within them (MGC)."""
    with ontostore.connect(store) as opened:
        stored = opened.get(reference)
        found = stored.bounds(split_names(objects, stored.model.objects))
    if as_json:
        say_json(found)
        return
    if isinstance(stored.model, Rough):
        say(f"Certainly in the set: {listed(found.lower) if found.lower else 'nothing'}")
        say(f"Possibly in it: {listed(found.upper) if found.upper else 'nothing'}")
    for heading, concepts in (
        ("The most specific concepts that include it (MSC):", found.msc),
        ("The most general concepts within it (MGC):", found.mgc),
    ):
        say(heading)
        for line in [name_of(concept) for concept in concepts] or ["none"]:
            say(f"  {line}")
