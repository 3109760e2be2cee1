"""`ontostore find`."""

import ontostore
from ontostore.cli import options
from ontostore.cli.output import say, say_json
from ontostore.hierarchy.notes import name_of
from ontostore.text.formatting import listed
from ontostore.text.names import split_names

_NO_CONCEPT = "  No concept has just these members. `ontostore curate add` makes one."


def find(
    reference: options.Reference,
    has: options.Has = None,
    store: options.StoreOption = None,
    as_json: options.Json = False,
) -> None:
    """Find the stored objects that have some attributes, their concept, and what would narrow it."""
    with ontostore.connect(store) as opened:
        stored = opened.get(reference)
        found = stored.find(split_names(has, stored.attributes))
    if as_json:
        say_json(found)
    elif not found.members:
        say("No stored object has all of these.")
    else:
        say(name_of(found.concept))
        if not found.stored:
            say("  The lattice is pruned, and leaves this concept out." if stored.header.pruning else _NO_CONCEPT)
        if found.concept.intent:
            say(f"  attributes: {listed(found.concept.intent, 30)}")
        say(f"  members: {listed(found.members, 30)}")
        if found.narrow:
            say(f"  narrow it by: {listed([f'{each.attribute} ({each.size:,})' for each in found.narrow], 30)}")
