"""`ontostore export`."""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated, Unpack

import ontostore
from ontostore.cli import options
from ontostore.cli.output import note
from ontostore.cli.parameters import Option
from ontostore.cli.progress import clear_progress
from ontostore.errors import InputError
from ontostore.progress import listening

Form = Annotated[
    str | None,
    Option("--as", metavar="owl|skos|csv|site", help="The form. By default OWL or as imported, or CSV for .csv."),
]
Output = Annotated[
    Path | None,
    Option(
        "--output",
        "-o",
        metavar="FILE",
        help="A .ttl, .nt, .owl, .rdf, .jsonld or .csv file, or a site's folder. By default Turtle on standard output.",
    ),
]


class Publishing(options.Describing, total=False):
    lang: Annotated[str, Option(metavar="TAG", help="The language of a spreadsheet, or of a site's first pages.")]
    individuals: Annotated[
        bool | None, Option(help="Whether the objects are in it. By default a file has them, and a site does not.")
    ]
    text: Annotated[bool, Option(help="In OWL and SKOS, give the objects their columns of text too.")]
    draft: Annotated[bool, Option(help="A site shows this version, and not the latest release.")]
    authors: Annotated[bool, Option(help="A site's release notes say who made the changes.")]


def export(
    reference: options.Reference,
    form: Form = None,
    output: Output = None,
    format: options.Format = None,
    tag: Annotated[str | None, Option(metavar="TAG", help="Export the release that has this tag.")] = None,
    store: options.StoreOption = None,
    **given: Unpack[Publishing],
) -> None:
    """Write an ontology as OWL, SKOS or CSV, or as a site. The options take the place of `curate scheme`'s."""
    with ontostore.connect(store) as opened:
        write = partial(opened.get(reference, tag=tag).export, form=form, format=format, **given)
        if output is None or output == Path("-"):
            if (form or "").lower() == "site":
                raise InputError("A site is a folder of files. Name one with -o.")
            clear_progress()
            # Progress would be drawn through the text, if both go to a terminal.
            with listening(lambda *_: None):
                write(sys.stdout.buffer)
            sys.stdout.buffer.flush()
        else:
            note(write(output))
