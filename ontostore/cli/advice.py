"""`ontostore review`, `match` and `curate define`."""

import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Annotated, Any, Unpack

import ontostore
from ontostore.cli import options
from ontostore.cli.curate import Saving
from ontostore.cli.output import confirm, note, say, say_json, suggestion_line
from ontostore.cli.parameters import Argument, Option
from ontostore.errors import ConfirmationError, InputError
from ontostore.hierarchy.notes import SHORT_ID
from ontostore.model.findings import Definition, Misfiled, Named, Review, Unfiled
from ontostore.model.version import split_reference
from ontostore.text.formatting import counted, listed


def review(
    reference: options.Reference,
    limit: Annotated[int, Option(metavar="N", help="How many findings of each kind to show. --json has all.")] = 10,
    store: options.StoreOption = None,
    as_json: options.Json = False,
) -> None:
    """List what deserves a look: misfiled and unfiled objects, blurred or large concepts, and faults."""
    with ontostore.connect(store) as opened:
        found = opened.get(reference).review()
    if as_json:
        say_json(found)
    else:
        say("\n".join(_review_lines(found, max(limit, 0))) or "Nothing needs a look.")


def _named(concept: Named) -> str:
    return f"{concept.label} (id {concept.id[:SHORT_ID]})"


def _misfiled_line(found: Misfiled) -> str:
    own = listed([each.label for each in found.filed_in])
    return f"{found.object}: in {own} ({found.confidence:.0%}), but suggests {suggestion_line(found.suggestion)}"


def _unfiled_line(found: Unfiled) -> str:
    return found.object + (f": suggests {suggestion_line(found.suggestions[0])}" if found.suggestions else "")


def _review_lines(found: Review, limit: int) -> Iterator[str]:
    sections: list[tuple[str, Sequence[Any], Callable[[Any], str]]] = [
        ("Objects that seem filed wrongly, the likeliest mistake first", found.misfiled, _misfiled_line),
        ("Objects in no concept", found.unfiled, _unfiled_line),
        (
            "Concepts that overlap",
            found.overlaps,
            lambda each: f"{' and '.join(map(_named, each.concepts))}: {each.shared:,} shared, {each.share:.0%} of all",
        ),
        ("Concepts large enough to split", found.large, lambda each: f"{_named(each)}: {each.size:,} in no child"),
        ("Circles", found.circles, lambda circle: listed(list(map(_named, circle)))),
        ("Orphans, which have no parent and are no top concept", found.orphans, _named),
        (
            "Labels that several concepts have",
            found.clashing_labels,
            lambda each: (
                f"{each.label}{f' ({each.lang})' * bool(each.lang)}: "
                + listed([one.id[:SHORT_ID] for one in each.concepts])
            ),
        ),
        ("Concepts without a label", found.unlabelled, _named),
        ("Labels without a language", found.labels_without_language, _named),
        (
            "Missing translations",
            found.missing_translations,
            lambda each: f"{_named(each)}: {', '.join(each.languages)}",
        ),
        ("Missing definitions", found.missing_definitions, _named),
    ]
    for heading, things, line in sections:
        if things:
            yield from [f"{heading} ({len(things):,}):", *(f"  {line(each)}" for each in things[:limit])]
            yield from [f"  and {len(things) - limit:,} more"] * (len(things) > limit > 0)


def match(
    first: Annotated[str, Argument(metavar="A", help="The ontology whose concepts are to get matches.")],
    second: Annotated[str, Argument(metavar="B", help="Another, of any kind.")],
    output: Annotated[
        str | None, Option("--output", "-o", metavar="FILE", help="A .tsv or .csv file. By default standard output.")
    ] = None,
    store: options.StoreOption = None,
    as_json: options.Json = False,
) -> None:
    """Suggest matches between two ontologies, as an SSSOM table to prune and give to `curate import`."""
    if output == "-" and as_json:
        raise InputError("Standard output takes either the table or --json. Leave one out.")
    with ontostore.connect(store) as opened:
        target = output if output not in (None, "-") else None if as_json else sys.stdout.buffer
        found = opened.get(first).match(opened.get(second), target)
    if as_json:
        say_json({"matches": found})
    if isinstance(target, str):
        note(f"Wrote {len(found):,} suggested match{'es' * (len(found) != 1)} to {output}.")
        note(f"Delete the wrong ones, and then run: ontostore curate import {split_reference(first)[0]} {output}")


def curate_define(
    reference: options.Reference,
    concepts: Annotated[
        list[str] | None, Argument(metavar="CONCEPT", help="By default all that have members and no rule.")
    ] = None,
    min_precision: Annotated[
        str, Option(metavar="SHARE|P%", help="How precise a rule must be on objects left out. By default 95%.")
    ] = "95%",
    yes: options.Yes = False,
    **given: Unpack[Saving],
) -> None:
    """Learn rules from the filed objects, and store those that hold up on objects left out."""
    as_json, dry_run = given.get("as_json"), given.get("dry_run", False)

    def show(found: list[Definition]) -> None:
        for line in () if as_json else _definition_lines(found):
            say(line)
        joining = {name for each in found if each.accepted for name in each.joining}
        if joining and sys.stdin.isatty() and not (yes or dry_run):
            confirm(ConfirmationError(f"{counted(len(joining), 'object')} would join a concept.", ""))

    with ontostore.connect(given.get("store")) as opened:
        bar, message = options.share_of(min_precision, "--min-precision"), given.get("message")
        curator = opened.curate(reference)
        defined = curator.define(concepts or (), min_precision=bar, confirm=show, message=message, dry_run=dry_run)
    for line in defined.notes:
        note(line)
    if as_json:
        say_json(defined)
    accepted = counted(sum(each.accepted for each in defined.concepts), "rule")
    name = split_reference(reference)[0]
    note(f"Stored {accepted} in {name}@{defined.version}." if defined.stored else "Nothing was stored.")


def _definition_lines(found: list[Definition]) -> Iterator[str]:
    def figures(each: Definition) -> str:
        finds = f"finds {each.recall:.0%} of its {each.members:,} members"
        return f"right for {each.precision:.1%} of {each.tested:,} left out, and {finds}"

    for each in (each for each in found if each.accepted):
        yield from (f"{each.label}: {each.where}", f"  {figures(each)}")
        yield from [f"  {counted(len(each.joining), 'object')} would join: {listed(each.joining)}"] * bool(each.joining)
    reasons: dict[str, list[str]] = {}
    for each in (each for each in found if not each.accepted):
        reasons.setdefault(each.reason, []).append(
            each.label + (f" ({each.precision:.0%} of {each.tested:,})" if each.tested else "")
        )
    yield from (f"No rule, as {reason}: {listed(labels, separator='; ')}" for reason, labels in reasons.items())
