"""The commands that work on an ontology's history: `undo`, `revert`, `release` and `drop`."""

import sys
from functools import partial
from typing import Annotated

import ontostore
from ontostore.cli import options
from ontostore.cli.diff import diff_lines
from ontostore.cli.output import confirm, confirmed, note, say, say_json, say_saved, summary_of
from ontostore.cli.parameters import Argument, Option
from ontostore.errors import ConfirmationError
from ontostore.model.version import split_reference
from ontostore.text.formatting import listed


def undo(
    reference: options.Reference,
    number: Annotated[int | None, Argument(metavar="NUMBER", help="As `log` gives it. By default the last.")] = None,
    dry_run: options.DryRun = False,
    message: options.Message = None,
    store: options.StoreOption = None,
    as_json: options.Json = False,
) -> None:
    """Take back one change, by a new change. Later work stays, and if that depends on it, nothing is done."""
    with ontostore.connect(store) as opened:
        undone = opened.undo(reference, number, message=message, dry_run=dry_run)
    for line in undone.notes:
        note(line)
    if as_json:
        say_json(undone)
    else:
        say(f"{'This would take' if dry_run else 'Took'} back change {undone.number} ({undone.command}).")
        for line in diff_lines(undone.changes) if undone.changes else ():
            say(line)
    if dry_run or undone.made_version:
        note("Nothing was stored." if dry_run else f"Stored {split_reference(reference)[0]}@{undone.version}.")


def revert(
    reference: Annotated[str, Argument(metavar="NAME@N", help="The version to go back to.")],
    yes: options.Yes = False,
    dry_run: Annotated[bool, Option(help="Only say which later words and concepts it would drop.")] = False,
    message: options.Message = None,
    store: options.StoreOption = None,
    as_json: options.Json = False,
) -> None:
    """Make a new version with the rows, concepts, words and stored query of an earlier one."""
    with ontostore.connect(store) as opened:
        if dry_run:
            note("\n".join([*opened.revert(reference, dry_run=True).notes, "Nothing was stored."]))
            return
        # A script is told and not asked, since `undo` brings the words back.
        losses = opened.revert(reference, dry_run=True).notes if sys.stdin.isatty() and not yes else []
        if losses:
            confirm(ConfirmationError(" ".join(losses)))
        stored = opened.revert(reference, message=message)
        stored.notes = [each for each in stored.notes if each not in losses]
        say_saved(stored, as_json)


def release(
    reference: options.Reference,
    tag: Annotated[str, Option(metavar="TEXT", help="The release's name, such as 1.0 or 2027-01.")],
    yes: Annotated[bool, Option("--yes", "-y", help="Release it even with circles or clashing labels.")] = False,
    dry_run: Annotated[bool, Option(help="Only say what deserves a look first.")] = False,
    message: options.Message = None,
    store: options.StoreOption = None,
    as_json: options.Json = False,
) -> None:
    """Freeze the latest version under a tag. Its exports never change, and later edits go to the next version."""
    with ontostore.connect(store) as opened:
        stored = confirmed(partial(opened.release, reference, tag, yes=yes, message=message, dry_run=dry_run))
        for line in stored.notes:
            note(line)
        if as_json:
            say_json(summary_of(stored))
        else:
            say(
                f"{stored.reference} can be released." if dry_run else f"Released {stored.reference} as {stored.tag!r}."
            )


def drop(
    reference: Annotated[str, Argument(metavar="NAME", help="NAME@2 is one version, and a bare NAME all of them.")],
    yes: options.Yes = False,
    releases: Annotated[bool, Option(help="Releases may go too.")] = False,
    store: options.StoreOption = None,
    as_json: options.Json = False,
) -> None:
    """Remove versions for good. Their numbers are never used again."""
    with ontostore.connect(store) as opened:
        references = opened.references(reference)
        if not releases:
            opened.spare_releases(*references)
        losses = opened.losses(*references)
        consequence = " ".join([f"Dropping {listed(references)} cannot be undone.", *losses])
        if not yes:
            confirm(ConfirmationError(consequence, "Add --yes to go ahead."))
        elif losses:
            note(consequence)
        # Only what was asked about, even if another version has come since.
        dropped = opened.drop(*references, yes=True, releases=releases)
    if as_json:
        say_json(
            {"name": references[0].rpartition("@")[0], "dropped": [int(each.rpartition("@")[2]) for each in dropped]}
        )
    else:
        say(f"Dropped {listed(dropped)}")
