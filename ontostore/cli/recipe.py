"""`ontostore recipe`."""

from pathlib import Path
from typing import Annotated, Unpack

import ontostore
from ontostore.api.convert import draft_recipe, names_a_file, stored_recipe
from ontostore.cli import options
from ontostore.cli.output import note, say
from ontostore.cli.parameters import Argument, Option
from ontostore.errors import InputError
from ontostore.files import replacing
from ontostore.model.recipe import Recipe


def recipe(
    source: Annotated[str, Argument(metavar="FILE|NAME", help="A table, - for standard input, or a stored ontology.")],
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE.toml", help="A new file. By default standard output.")
    ] = None,
    store: options.StoreOption = None,
    **reading: Unpack[options.FirstReading],
) -> None:
    """Write how a table would be read and scaled, or how a stored one was, as a recipe to edit."""
    if output and output.exists():
        raise InputError(f"{output} exists, and may hold your edits. Remove it, or give another name.")
    settled, format = options.recipe_of(reading), reading.get("format")
    if names_a_file(source):
        text = draft_recipe(source, settled, format)
    elif format or settled != Recipe():
        raise InputError("A stored ontology has its recipe. Leave out the options for reading a file.")
    else:
        with ontostore.connect(store) as opened:
            text = stored_recipe(opened.get(source))
    if output is None:
        say(text.removesuffix("\n"))
        return
    with replacing(output) as stream:
        stream.write(text.encode())
    note(f"Wrote {output}")
