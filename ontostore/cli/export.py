"""`ontostore export`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import ontostore
from ontostore.cli import options
from ontostore.cli.output import note
from ontostore.cli.parameters import Option
from ontostore.cli.progress import clear_progress
from ontostore.errors import InputError
from ontostore.model.writing import counted
from ontostore.progress import listening

if TYPE_CHECKING:
    from ontostore.model.version import Origin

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
    from ontostore.export import exported_concepts, stream_export, write_export
    from ontostore.export.formats import checked_syntax, default_form

    path = None if output == Path("-") else output
    syntax = format or (path.suffix if path else "csv" if (form or "").lower() == "csv" else "ttl")
    form = form or default_form(syntax)
    checked_syntax(form, syntax)
    with ontostore.connect(store) as opened:
        stored = opened.get(reference)
        publication = stored.publication(
            base_iri=base_iri, title=title, creator=creator, licence=licence, lang=lang, individuals=not no_individuals
        )
        if path and path.is_file():
            _spare_the_input(path, [version.origin for version in opened.versions(stored.name)])
        model = stored.model
    if path is None:
        clear_progress()
        # Progress would be drawn through the text, if both go to a terminal.
        with listening(lambda *_: None):
            stream_export(model, form, publication, syntax, sys.stdout.buffer)
        sys.stdout.buffer.flush()
        return
    write_export(model, form, publication, path, syntax)
    count = exported_concepts(model)
    less = ", without the empty bottom" if count < model.counts.concepts else ""
    note(f"Wrote {stored.reference} to {path} as {form.upper()}: {counted(count, 'concept')}{less}.")


def _spare_the_input(path: Path, origins: list["Origin"]) -> None:
    """`export zoo -o zoo.csv` is an easy slip, and the table may have no other copy."""
    from ontostore.api.origin import origin_of
    from ontostore.export.spreadsheet import is_export

    target = origin_of(path)
    edited = path.suffix.lower() == ".csv" and not is_export(path)
    if any(origin.sha256 == target.sha256 or (edited and origin.file == target.file) for origin in origins):
        raise InputError(f"{path} is a file that the ontology was made from. Give the export another name.")
