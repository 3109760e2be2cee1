"""`ontostore draw`."""

from pathlib import Path
from typing import Annotated

from msgspec.structs import replace

import ontostore
from ontostore.cli import options
from ontostore.cli.classify import classify_given
from ontostore.cli.output import note
from ontostore.cli.parameters import Option
from ontostore.errors import InputError
from ontostore.text.names import split_names

Output = Annotated[Path, Option("--output", "-o", metavar="FILE", help="An .svg, .png or .dot file.")]
Around = Annotated[
    str | None, Option(metavar="ID|NAME", help="Draw around the concept with that id, or of that attribute or object.")
]
Levels = Annotated[int | None, Option(metavar="N", help="Draw the top and this many levels below it.")]
MostConcepts = Annotated[
    int | None, Option(metavar="N", help="Draw at most this many. By default all of a small ontology, else a part.")
]
MostNames = Annotated[int | None, Option(metavar="N", help="List at most this many names in one label.")]
StoredObject = Annotated[str | None, Option("--object", metavar="NAME", help="Mark where a stored object is.")]
Neighbours = Annotated[list[str] | None, Option(metavar="A,B", help="Mark a new object that is like these.")]
Since = Annotated[str | None, Option(metavar="NAME@N|N", help="Mark what changed since that version.")]
Title = Annotated[str | None, Option(metavar="TEXT", help="By default the name and version.")]


def draw(
    reference: options.Reference,
    output: Output,
    around: Around = None,
    levels: Levels = None,
    max_concepts: MostConcepts = None,
    max_names: MostNames = None,
    stable: Annotated[bool, Option(help="Draw a lattice's most stable concepts, by default 20.")] = False,
    has: options.Has = None,
    row: options.Row = None,
    stored_object: StoredObject = None,
    neighbours: Neighbours = None,
    since: Since = None,
    title: Title = None,
    store: options.StoreOption = None,
) -> None:
    """Draw a line diagram, or a taxonomy as a tree. --has and --row mark where a new object lands."""
    if sum(given is not None for given in (has, row, stored_object, neighbours, since)) > 1:
        raise InputError("A drawing marks one thing. Give one of --has, --row, --object, --neighbours and --since.")
    with ontostore.connect(store) as opened:
        stored = opened.get(reference)
        mark = earlier = None
        if stored_object is not None:
            mark = stored.classify_object(stored_object)
        elif neighbours is not None:
            mark = stored.classify_neighbours(split_names(neighbours, stored.model.objects))
        elif has is not None or row is not None:
            mark = classify_given(stored, has, row)
            mark = replace(mark, object="new object") if mark.object.isdecimal() else mark
        elif since is not None:
            earlier = opened.get(f"{stored.name}@{since}" if since.isdecimal() else since)
        caption = stored.draw(
            output,
            around=around,
            levels=levels,
            max_concepts=max_concepts,
            max_names=max_names,
            stable=stable,
            mark=mark,
            since=earlier,
            title=title,
        )
    note(f"Drew {stored.reference} in {output}: {caption}")
