"""`ontostore export`."""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import ontostore
from ontostore.api.exports import default_form
from ontostore.cli import options
from ontostore.cli.output import note
from ontostore.cli.parameters import Option
from ontostore.cli.progress import clear_progress
from ontostore.progress import listening
from ontostore.text.formatting import counted

Form = Annotated[
    str | None, Option("--as", metavar="owl|skos|csv", help="The form. By default OWL, or CSV for a .csv file.")
]
Output = Annotated[
    Path | None,
    Option(
        "--output",
        "-o",
        metavar="FILE",
        help="A .ttl, .nt, .owl, .rdf, .jsonld or .csv file. By default Turtle on standard output.",
    ),
]
BaseIri = Annotated[
    str | None, Option("--base-iri", metavar="IRI", help="What every IRI starts with. By default urn:ontostore:NAME:.")
]
Title = Annotated[str | None, Option("--title", metavar="TEXT", help="By default the ontology's name.")]
Creator = Annotated[str | None, Option("--creator", metavar="NAME|URL", help="Who made the ontology.")]
Licence = Annotated[str | None, Option("--licence", "--license", metavar="NAME|URL", help="Its terms of use.")]
Lang = Annotated[str | None, Option("--lang", metavar="TAG", help="The language of the data's names. By default en.")]
NoIndividuals = Annotated[bool, Option("--no-individuals", help="Leave out the objects and their rows.")]


def export(
    reference: options.Reference,
    form: Form = None,
    output: Output = None,
    format: options.Format = None,
    base_iri: BaseIri = None,
    title: Title = None,
    creator: Creator = None,
    licence: Licence = None,
    lang: Lang = None,
    no_individuals: NoIndividuals = False,
    store: options.StoreOption = None,
) -> None:
    """Write an ontology as OWL, SKOS or CSV."""
    with ontostore.connect(store) as opened:
        stored = opened.get(reference)
        write = partial(
            stored.export,
            form=form,
            format=format,
            base_iri=base_iri,
            title=title,
            creator=creator,
            licence=licence,
            lang=lang,
            individuals=not no_individuals,
        )
        if output is None or output == Path("-"):
            clear_progress()
            # Progress would be drawn through the text, if both go to a terminal.
            with listening(lambda *_: None):
                write(sys.stdout.buffer)
            sys.stdout.buffer.flush()
            return
        write(output)
    bottom, shape = stored.model.empty_bottom, (form or default_form(format or output.suffix)).upper()
    extent = f"{counted(bottom or stored.counts.concepts, 'concept')}{', without the empty bottom' if bottom else ''}"
    note(f"Wrote {stored.reference} to {output} as {shape}: {extent}.")
