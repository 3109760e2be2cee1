"""`ontostore curate`: `add`, `edit`, `retire` and `import`; and `ontostore label`."""

from typing import Annotated

import msgspec

import ontostore
from ontostore.cli import options
from ontostore.cli.diff import diff_lines, move_lines
from ontostore.cli.output import concept_details, note, say, say_json
from ontostore.cli.parameters import Argument, Option
from ontostore.model.answers import Edited
from ontostore.model.version import split_reference
from ontostore.text.formatting import counted, listed

Concept = Annotated[str, Argument(metavar="CONCEPT", help="A concept: its id, the start of that, or its label.")]
Where = Annotated[
    list[str] | None,
    Option(metavar="CONDITION", help="Such as gear=barbell, muscle=calves|quadriceps or weight>=2. Repeatable."),
]
Under = Annotated[str | None, Option(metavar="CONCEPT", help="Also ask for all that this concept does.")]
Definition = Annotated[str | None, Option(metavar="TEXT", help='What it means, in your words. "" takes it away.')]
Synonyms = Annotated[list[str] | None, Option("--synonym", metavar="TEXT", help="Another name to add. Repeatable.")]
Match = Annotated[list[str] | None, Option(metavar="IRI", help="The same concept elsewhere. Repeatable.")]
Lang = Annotated[str | None, Option(metavar="TAG", help="The language of the words, such as de.")]


def curate_add(
    reference: options.Reference,
    label: Annotated[str, Argument(metavar="LABEL", help="The new concept's name.")],
    where: Where = None,
    under: Under = None,
    definition: Definition = None,
    synonyms: Synonyms = None,
    match: Match = None,
    lang: Lang = None,
    dry_run: options.DryRun = False,
    message: options.Message = None,
    store: options.StoreOption = None,
    as_json: options.Json = False,
) -> None:
    """Add a concept to a taxonomy. Its place in the hierarchy follows from its rule."""
    with ontostore.connect(store) as opened:
        edited = opened.curate(reference).add(
            label,
            where or (),
            under=under,
            definition=definition,
            synonyms=synonyms or (),
            match=match or (),
            lang=lang,
            message=message,
            dry_run=dry_run,
        )
    _report(edited, reference, dry_run, as_json)


def curate_edit(
    reference: options.Reference,
    concept: Concept,
    label: Annotated[str | None, Option(metavar="TEXT", help='Its name. "" brings the generated one back.')] = None,
    definition: Definition = None,
    note: Annotated[str | None, Option(metavar="TEXT", help='A remark for readers. "" takes it away.')] = None,
    synonyms: Synonyms = None,
    match: Match = None,
    close_match: Annotated[list[str] | None, Option(metavar="IRI", help="Nearly the same concept elsewhere.")] = None,
    broad_match: Annotated[list[str] | None, Option(metavar="IRI", help="A more general concept elsewhere.")] = None,
    remove: Annotated[
        list[str] | None, Option(metavar="TEXT|IRI", help="A match, or a synonym in one language, to take away.")
    ] = None,
    lang: Lang = None,
    where: Where = None,
    under: Under = None,
    dry_run: options.DryRun = False,
    message: options.Message = None,
    store: options.StoreOption = None,
    as_json: options.Json = False,
) -> None:
    """Change a concept's words or, in a taxonomy, replace its rule. Its id stays."""
    with ontostore.connect(store) as opened:
        edited = opened.curate(reference).edit(
            concept,
            label=label,
            definition=definition,
            note=note,
            synonyms=synonyms or (),
            match=match or (),
            close_match=close_match or (),
            broad_match=broad_match or (),
            remove=remove or (),
            lang=lang,
            where=where,
            under=under,
            message=message,
            dry_run=dry_run,
        )
    _report(edited, reference, dry_run, as_json)


def curate_retire(
    reference: options.Reference,
    concept: Concept,
    replaced_by: Annotated[str | None, Option(metavar="CONCEPT", help="The concept that takes its place.")] = None,
    dry_run: options.DryRun = False,
    message: options.Message = None,
    store: options.StoreOption = None,
    as_json: options.Json = False,
) -> None:
    """Take a concept out of a taxonomy. Its children move up, and exports keep its IRI as deprecated."""
    with ontostore.connect(store) as opened:
        edited = opened.curate(reference).retire(concept, replaced_by=replaced_by, message=message, dry_run=dry_run)
    _report(edited, reference, dry_run, as_json)


def curate_import(
    reference: options.Reference,
    source: Annotated[str, Argument(metavar="FILE", help="An `export --as csv`, as your spreadsheet saved it.")],
    lang: Annotated[
        str | None, Option(metavar="TAG", help="The language of your edits. By default the export's.")
    ] = None,
    encoding: options.Encoding = None,
    dry_run: options.DryRun = False,
    message: options.Message = None,
    store: options.StoreOption = None,
    as_json: options.Json = False,
) -> None:
    """Apply the words, rules, new rows and retirements of an edited spreadsheet: all of them, or none."""
    with ontostore.connect(store) as opened:
        edited = opened.curate(reference).import_(
            source, lang=lang, encoding=encoding, message=message, dry_run=dry_run
        )
    _report(edited, reference, dry_run, as_json)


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


def _report(edited: Edited, reference: str, dry_run: bool, as_json: bool) -> None:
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
    if dry_run:
        note("Nothing was stored.")
    elif changes.added or changes.removed or any(each.field == "rule" for each in changes.curated):
        note(f"Stored {split_reference(reference)[0]}@{edited.version}.")
