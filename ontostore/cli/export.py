"""`ontostore export`."""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated, TypedDict, Unpack

import ontostore
from ontostore.api.exports import default_form
from ontostore.cli import options
from ontostore.cli.output import note
from ontostore.cli.parameters import Option
from ontostore.cli.progress import clear_progress
from ontostore.progress import listening
from ontostore.text.formatting import counted

Form = Annotated[
    str | None, Option("--as", metavar="owl|skos|csv", help="The form. By default OWL or as imported, or CSV for .csv.")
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
NoIndividuals = Annotated[bool, Option("--no-individuals", help="Leave out the objects and their rows.")]
Text = Annotated[bool, Option("--text", help="In OWL and SKOS, give the objects their columns of text too.")]


class Publishing(TypedDict, total=False):
    base_iri: Annotated[str, Option(metavar="IRI", help="What every IRI starts with. By default urn:ontostore:NAME:.")]
    title: Annotated[str, Option(metavar="TEXT", help="By default the ontology's name.")]
    creator: Annotated[str, Option(metavar="NAME|URL", help="Who made the ontology.")]
    licence: Annotated[str, Option("--licence", "--license", metavar="NAME|URL", help="Its terms of use.")]
    lang: Annotated[str, Option(metavar="TAG", help="The language of the data's names. By default en.")]


def export(
    reference: options.Reference,
    form: Form = None,
    output: Output = None,
    format: options.Format = None,
    no_individuals: NoIndividuals = False,
    text: Text = False,
    store: options.StoreOption = None,
    **about: Unpack[Publishing],
) -> None:
    """Write an ontology as OWL, SKOS or CSV."""
    with ontostore.connect(store) as opened:
        stored = opened.get(reference)
        write = partial(stored.export, form=form, format=format, individuals=not no_individuals, text=text, **about)
        if output is None or output == Path("-"):
            clear_progress()
            # Progress would be drawn through the text, if both go to a terminal.
            with listening(lambda *_: None):
                write(sys.stdout.buffer)
            sys.stdout.buffer.flush()
            return
        write(output)
    bottom, shape = stored.model.empty_bottom, (form or default_form(format or output.suffix, stored.model)).upper()
    extent = f"{counted(bottom or stored.counts.concepts, 'concept')}{', without the empty bottom' if bottom else ''}"
    note(f"Wrote {stored.reference} to {output} as {shape}: {extent}.")
