"""The commands that work on whole versions: `revert` and `drop`."""

from typing import Annotated

import ontostore
from ontostore.cli import options
from ontostore.cli.output import confirm, note, say, say_json, say_saved
from ontostore.cli.parameters import Argument
from ontostore.errors import ConfirmationError
from ontostore.text.formatting import listed


def revert(
    reference: Annotated[str, Argument(metavar="NAME@N", help="The version to go back to.")],
    message: options.Message = None,
    store: options.StoreOption = None,
    as_json: options.Json = False,
) -> None:
    """Make a new version with the rows, concepts, words and stored query of an earlier one."""
    with ontostore.connect(store) as opened:
        say_saved(opened.revert(reference, message=message), as_json)


def drop(
    reference: Annotated[str, Argument(metavar="NAME", help="NAME@2 is one version, and a bare NAME all of them.")],
    yes: options.Yes = False,
    store: options.StoreOption = None,
    as_json: options.Json = False,
) -> None:
    """Remove versions for good. Their numbers are never used again."""
    with ontostore.connect(store) as opened:
        references = opened.references(reference)
        losses = opened.losses(*references)
        consequence = " ".join([f"Dropping {listed(references)} cannot be undone.", *losses])
        if not yes:
            confirm(ConfirmationError(consequence, "Add --yes to go ahead."))
        elif losses:
            note(consequence)
        # Only what was asked about, even if another version has come since.
        dropped = opened.drop(*references, yes=True)
    if as_json:
        say_json(
            {"name": references[0].rpartition("@")[0], "dropped": [int(each.rpartition("@")[2]) for each in dropped]}
        )
    else:
        say(f"Dropped {listed(dropped)}")
