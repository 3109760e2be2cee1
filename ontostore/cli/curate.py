"""`ontostore curate`: `add`, `edit`, `retire` and `import`; and `ontostore label`."""

from collections.abc import Callable
from typing import Annotated, Any, TypedDict, Unpack

import msgspec

import ontostore
from ontostore.api.curator import Curator
from ontostore.cli import options
from ontostore.cli.diff import diff_lines, move_lines
from ontostore.cli.output import concept_details, note, say, say_json
from ontostore.cli.parameters import Argument, Option
from ontostore.model.answers import Edited
from ontostore.model.version import split_reference
from ontostore.text.formatting import counted, listed

Concept = Annotated[str, Argument(metavar="CONCEPT", help="A concept: its id, the start of that, or its label.")]


class Saving(TypedDict, total=False):
    dry_run: options.DryRun
    message: options.Message
    store: options.StoreOption
    as_json: options.Json


class Importing(options.Reading, Saving, total=False):
    pass


class Adding(Saving, total=False):
    where: Annotated[
        list[str],
        Option(metavar="CONDITION", help="Such as gear=barbell, muscle=calves|quadriceps or weight>=2. Repeatable."),
    ]
    under: Annotated[str, Option(metavar="CONCEPT", help="Also ask for all that this concept does.")]
    definition: Annotated[str, Option(metavar="TEXT", help='What it means, in your words. "" takes it away.')]
    synonyms: Annotated[list[str], Option("--synonym", metavar="TEXT", help="Another name to add. Repeatable.")]
    match: Annotated[list[str], Option(metavar="IRI", help="The same concept elsewhere. Repeatable.")]
    lang: Annotated[str | None, Option(metavar="TAG", help="The language of the words, such as de.")]


class Editing(Adding, total=False):
    label: Annotated[str, Option(metavar="TEXT", help='Its name. "" brings the generated one back.')]
    note: Annotated[str, Option(metavar="TEXT", help='A remark for readers. "" takes it away.')]
    close_match: Annotated[list[str], Option(metavar="IRI", help="Nearly the same concept elsewhere.")]
    broad_match: Annotated[list[str], Option(metavar="IRI", help="A more general concept elsewhere.")]
    remove: Annotated[
        list[str], Option(metavar="TEXT|IRI", help="A match, or a synonym in one language, to take away.")
    ]


def curate_add(
    reference: options.Reference,
    label: Annotated[str, Argument(metavar="LABEL", help="The new concept's name.")],
    **given: Unpack[Adding],
) -> None:
    """Add a concept to a taxonomy. Its place in the hierarchy follows from its rule."""
    _curate(Curator.add, reference, label, **given)


def curate_edit(reference: options.Reference, concept: Concept, **given: Unpack[Editing]) -> None:
    """Change a concept's words or, in a taxonomy, replace its rule. Its id stays."""
    _curate(Curator.edit, reference, concept, **given)


def curate_retire(
    reference: options.Reference,
    concept: Concept,
    replaced_by: Annotated[str | None, Option(metavar="CONCEPT", help="The concept that takes its place.")] = None,
    **given: Unpack[Saving],
) -> None:
    """Take a concept out of a taxonomy. Its children move up, and exports keep its IRI as deprecated."""
    _curate(Curator.retire, reference, concept, replaced_by=replaced_by, **given)


def curate_import(
    reference: options.Reference,
    source: Annotated[str, Argument(metavar="FILE", help="An `export --as csv`, as your spreadsheet saved it.")],
    lang: Annotated[
        str | None, Option(metavar="TAG", help="The language of your edits. By default the export's.")
    ] = None,
    **given: Unpack[Importing],
) -> None:
    """Apply the words, rules, new rows and retirements of an edited spreadsheet: all of them, or none."""
    _curate(Curator.import_, reference, source, lang=lang, **given)


def label(
    reference: options.Reference,
    id: Concept,
    text: Annotated[str, Argument(metavar="TEXT", help='Its name. "" takes a name away.')],
    lang: Annotated[str | None, Option(metavar="TAG", help="The name's language, such as de.")] = None,
    store: options.StoreOption = None,
    as_json: options.Json = False,
) -> None:
    """Give a concept a name of your own. It carries to later versions, exports and dumps."""
    curate_edit(reference, id, label=text, lang=lang, store=store, as_json=as_json)


def _curate(change: Callable[..., Edited], reference: str, subject: str, **given: Any) -> None:
    as_json = given.pop("as_json", False)
    with ontostore.connect(given.pop("store", None)) as opened:
        edited = change(opened.curate(reference), subject, **given)
    concept, changes = edited.concept, edited.changes
    for line in edited.notes:
        note(line)
    if as_json:
        about = {"version": edited.version, "joined": edited.joined, "left": edited.left, "moved": changes.moved}
        say_json(msgspec.to_builtins(concept or changes) | about)
        return
    if concept is None:
        say("\n".join(diff_lines(changes)) or "The file changes nothing.")
    else:
        is_retired = any(each.id == concept.id for each in changes.removed)
        say(f"Retired {concept.label!r}." if is_retired else "\n".join(concept_details(concept)))
        for verb, names in (("joined", edited.joined), ("left", edited.left)):
            if names and not is_retired:
                say(f"{counted(len(names), 'object')} {verb} it: {listed(names)}")
        for line in move_lines(changes):
            say(line)
    if given.get("dry_run"):
        note("Nothing was stored.")
    elif changes.added or changes.removed or any(each.field == "rule" for each in changes.curated):
        note(f"Stored {split_reference(reference)[0]}@{edited.version}.")
