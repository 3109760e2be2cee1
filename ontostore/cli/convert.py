"""`ontostore convert`."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Unpack

import ontostore
from ontostore.api.convert import convert as write
from ontostore.api.convert import names_a_file
from ontostore.cli import options
from ontostore.cli.output import note
from ontostore.cli.parameters import Argument, Option


def convert(
    source: Annotated[str, Argument(metavar="FILE|NAME", help="A file, - for standard input, or a stored ontology.")],
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="A name that ends in .cxt or .csv.")],
    rows: Annotated[bool, Option("--rows", help="Write a table's values to the CSV, instead of crosses.")] = False,
    text: Annotated[bool, Option("--text", help="With --rows, write the columns of text too.")] = False,
    store: options.StoreOption = None,
    **reading: Unpack[options.FirstReading],
) -> None:
    """Write objects and their attributes as .cxt or CSV, for other tools."""
    settled, format = options.recipe_of(reading), reading.get("format")
    with ExitStack() as stack:
        data = source if names_a_file(source) else stack.enter_context(ontostore.connect(store)).get(source)
        for line in write(data, output, settled, rows=rows, text=text, format=format):
            note(line)
    note(f"Wrote {output}")
