"""`ontostore factors`, `coverage` and `reducts`: the fewest concepts, and the fewest columns, that explain a table."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Unpack

from msgspec import structs

import ontostore
from ontostore.api.coverage import coverage_lines
from ontostore.cli import options
from ontostore.cli.output import note, say, say_json, say_saved, say_table
from ontostore.cli.parameters import Option
from ontostore.cli.tree import tree_lines
from ontostore.model.answers import Reducts
from ontostore.text.formatting import counted, listed

_SHOWN = 20  # objects, or columns
_TREE_SHOWN = 80  # concepts

Output = Annotated[
    Path | None,
    Option("--output", "-o", metavar="FILE.csv", help="Write each object's factors and exceptions; - prints."),
]


def factors(
    source: options.Rows = None,
    cover: Annotated[
        str | None, Option(metavar="SHARE|P%", help="Cover only this share of the crosses: 0.95 or 95%.")
    ] = None,
    time_limit: Annotated[
        float | None, Option(metavar="SECONDS", help="Then give the best that was found. By default 30.")
    ] = None,
    **given: Unpack[options.Storing],
) -> None:
    """Store the fewest concepts that together cover every cross, as a taxonomy: the roles in a list of permissions."""
    reading = {key: value for key, value in given.items() if key in options.Unlabelled.__annotations__}
    name, share = (
        options.name_for(source, given.get("name")),
        None if cover is None else options.share_of(cover, "--cover"),
    )
    with ontostore.connect(given.get("store")) as store:
        rows = options.rows_from(store, source, given.get("cypher"), given.get("server"))
        made = ontostore.factors(rows, cover=share, time_limit=time_limit, **reading)  # type: ignore[arg-type]
        stored = store.save(name, made, message=given.get("message"), link=given.get("link"))
        found = stored.coverage()
        more = {"factors": made.factors, "fewest": made.fewest, "lower_bound": made.lower_bound}
        say_saved(stored, as_json := given.get("as_json", False), more | structs.asdict(found))
        if not as_json:
            say("\n".join(["", *tree_lines(stored, whole_up_to=_TREE_SHOWN), "", *coverage_lines(found, _SHOWN)]))
            note("`coverage` lists each object's factors and all that is left over.")


def coverage(
    reference: options.Reference,
    output: Output = None,
    store: options.StoreOption = None,
    as_json: options.Json = False,
) -> None:
    """List each object's factors, and the crosses that those leave over."""
    with ontostore.connect(store) as opened:
        stored = opened.get(reference)
        found = stored.coverage(sys.stdout.buffer if output == Path("-") else output)
        labels = dict(zip(stored.model.ids, stored.labels, strict=True))
    if as_json:
        say_json(found)
    elif output:
        note(next(coverage_lines(found, 0)).replace(":", "."))
    else:
        say_table(
            ["object", "factors"],
            ([name, " | ".join(map(labels.__getitem__, ids))] for name, ids in found.objects.items()),
        )
        say("\n".join(["", *coverage_lines(found, len(found.left_over))]))


def reducts(
    reference: options.Reference,
    rows: Annotated[bool, Option(help="Tell the rows apart, even if there is a label.")] = False,
    max_reducts: Annotated[int, Option(metavar="N", help="List at most this many sets. By default 20.")] = 20,
    time_limit: Annotated[
        float, Option(metavar="SECONDS", help="Then give a small set that may not be the smallest. By default 10.")
    ] = 10,
    store: options.StoreOption = None,
    as_json: options.Json = False,
) -> None:
    """List the core, and the smallest sets of columns that tell the labels, or the rows, apart as well as all do."""
    with ontostore.connect(store) as opened:
        found = opened.get(reference).reducts(rows=rows, max_reducts=max_reducts, time_limit=time_limit)
    if as_json:
        say_json(found)
    else:
        say("\n".join(_reduct_lines(found)))


def _reduct_lines(found: Reducts) -> Iterator[str]:
    columns, size = counted(len(found.losses), "column"), counted(len(found.reducts[0]), "column")
    if found.label:
        yield f"The {columns} determine {found.label!r} for {found.determined:,} of {counted(found.rows, 'row')}."
    else:
        yield f"There are {columns} and {counted(found.rows, 'row')}. Rows that differ are to stay apart."
    if found.intervals:
        yield "Numbers and dates are compared only by these intervals, which a recipe's `cuts` can set:"
        yield from (f"  {listed(own) or f'{name}: none'}" for name, own in list(found.intervals.items())[:_SHOWN])
    if not found.smallest:
        yield f"This set of {size} does as well. It needs each, but another of {found.lower_bound:,} or more may do:"
    elif found.complete:
        yield f"The smallest sets that do as well have {size}, and these are all:"
    else:
        yield f"The smallest sets that do as well have {size}. There may be more than these:"
    yield from (f"  {', '.join(each) or '(none)'}" for each in found.reducts)
    if not found.core:
        yield "The core is empty: any one column can be left out at no loss."
        return
    yield "The core, which every such set has, and the rows that are lost without each of its columns:"
    core = sorted(found.core, key=lambda name: -found.losses[name])
    yield from (f"  {name}  {found.losses[name]:,}" for name in core[:_SHOWN])
    if len(core) > _SHOWN:
        yield f"  and {listed(core[_SHOWN:])}"
