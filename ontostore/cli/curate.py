"""`ontostore curate`: `add`, `edit`, `move`, `retire`, `file`, `import` and `scheme`; and `ontostore label`."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, TypedDict, Unpack

import msgspec

import ontostore
from ontostore.api.curator import Curator
from ontostore.cli import options
from ontostore.cli.diff import diff_lines, move_lines
from ontostore.cli.output import concept_details, confirmed, note, say, say_json
from ontostore.cli.parameters import Argument, Option
from ontostore.model.answers import Edited
from ontostore.model.version import split_reference
from ontostore.text.formatting import counted, listed

Concept = Annotated[
    str, Argument(metavar="CONCEPT", help="Its label, path, notation, IRI or id, or the start of that.")
]
Unseen = Annotated[bool, Option("--yes", "-y", help="A rule may name a value that no row has yet.")]


class Saving(TypedDict, total=False):
    dry_run: options.DryRun
    message: options.Message
    store: options.StoreOption
    as_json: options.Json


class Importing(options.Reading, Saving, total=False):
    yes: Unseen


class Describing(options.Describing, Saving, total=False):
    lang: Annotated[str, Option(metavar="TAG", help="The language of the words that have none. By default en.")]


class Adding(Saving, total=False):
    where: Annotated[
        list[str],
        Option(metavar="CONDITION", help="Such as gear=barbell, muscle=calves|quadriceps or weight>=2. Repeatable."),
    ]
    under: Annotated[
        str, Option(metavar="CONCEPT", help="Its parent. A rule also asks for all that the parent's does.")
    ]
    definition: Annotated[str, Option(metavar="TEXT", help='What it means, in your words. "" takes it away.')]
    synonyms: Annotated[list[str], Option("--synonym", metavar="TEXT", help="Another name to add. Repeatable.")]
    notations: Annotated[list[str], Option("--notation", metavar="CODE", help="A code for it. Repeatable.")]
    match: Annotated[list[str], Option(metavar="IRI", help="The same concept elsewhere. Repeatable.")]
    lang: Annotated[str | None, Option(metavar="TAG", help="The language of the words, such as de.")]
    yes: Unseen


class Editing(Adding, total=False):
    label: Annotated[str, Option(metavar="TEXT", help='Its name. "" brings the generated or imported one back.')]
    note: Annotated[str, Option(metavar="TEXT", help='A remark for readers. "" takes it away.')]
    hidden_labels: Annotated[list[str], Option("--hidden-label", metavar="TEXT", help="A name for searches only.")]
    related: Annotated[list[str], Option(metavar="CONCEPT", help="A related concept, which is then related back.")]
    close_match: Annotated[list[str], Option(metavar="IRI", help="Nearly the same concept elsewhere.")]
    broad_match: Annotated[list[str], Option(metavar="IRI", help="A more general concept elsewhere.")]
    narrow_match: Annotated[list[str], Option(metavar="IRI", help="A more specific concept elsewhere.")]
    related_match: Annotated[list[str], Option(metavar="IRI", help="A related concept elsewhere.")]
    remove: Annotated[
        list[str], Option(metavar="TEXT|IRI", help="A synonym, hidden label, notation, relation or match to take away.")
    ]


def curate_add(
    reference: options.Reference,
    label: Annotated[str, Argument(metavar="LABEL", help="The new concept's name.")],
    **given: Unpack[Adding],
) -> None:
    """Add a concept to a taxonomy: one with a rule, or without --where one to file objects in."""
    _curate(Curator.add, reference, label, **given)


def curate_edit(reference: options.Reference, concept: Concept, **given: Unpack[Editing]) -> None:
    """Change a concept's words or, in a taxonomy, replace its rule. Its id stays."""
    _curate(Curator.edit, reference, concept, **given)


def curate_move(
    reference: options.Reference,
    concept: Concept,
    under: Annotated[list[str], Option(metavar="CONCEPT", help="A new parent, which may be the top. Repeatable.")],
    **given: Unpack[Saving],
) -> None:
    """Give a concept of a taxonomy other parents."""
    _curate(Curator.move, reference, concept, under=under, **given)


def curate_retire(
    reference: options.Reference,
    concept: Concept,
    replaced_by: Annotated[str | None, Option(metavar="CONCEPT", help="The concept that takes its place.")] = None,
    undo: Annotated[bool, Option(help="Bring a retired or deprecated concept back.")] = False,
    **given: Unpack[Saving],
) -> None:
    """Take a concept out of a taxonomy. Its children move up, and exports keep its IRI as deprecated."""
    _curate(Curator.retire, reference, concept, replaced_by=replaced_by, undo=undo, **given)


def curate_file(
    reference: options.Reference,
    objects: Annotated[list[str], Argument(metavar="OBJECT", help="The names of stored objects.")],
    in_: Annotated[str, Option("--in", metavar="CONCEPT", help="Where to file them.")],
    remove: Annotated[bool, Option(help="Take them out of it instead.")] = False,
    **given: Unpack[Saving],
) -> None:
    """File objects in a concept of a taxonomy by hand."""
    _curate(Curator.file, reference, objects, in_=in_, remove=remove, **given)


def curate_import(
    reference: options.Reference,
    source: Annotated[
        str, Argument(metavar="FILE", help="An `export --as csv` as you saved it, or a table of `match`.")
    ],
    lang: Annotated[
        str | None, Option(metavar="TAG", help="The language of your edits. By default the export's.")
    ] = None,
    **given: Unpack[Importing],
) -> None:
    """Apply all the edits of a spreadsheet, or all the matches of an SSSOM table; or none."""
    _curate(Curator.import_, reference, source, lang=lang, **given)


def curate_scheme(reference: options.Reference, **given: Unpack[Describing]) -> None:
    """Store what describes the ontology, for exports, the server and dumps. "" takes a value away."""
    _curate(Curator.scheme, reference, **given)


def label(
    reference: options.Reference,
    id: Concept,
    text: Annotated[str, Argument(metavar="TEXT", help='Its name. "" takes a name away.')],
    lang: Annotated[str | None, Option(metavar="TAG", help="The name's language, such as de.")] = None,
    message: options.Message = None,
    store: options.StoreOption = None,
    as_json: options.Json = False,
) -> None:
    """Give a concept a name of your own. It carries to later versions, exports and dumps."""
    curate_edit(reference, id, label=text, lang=lang, message=message, store=store, as_json=as_json)


def _curate(change: Callable[..., Edited], reference: str, *subject: object, **given: Any) -> None:
    as_json = given.pop("as_json", False)
    with ontostore.connect(given.pop("store", None)) as opened:
        edited = confirmed(partial(change, opened.curate(reference), *subject, **given))
        curated = opened.get(reference).curated if edited.concept and edited.concept.related else None
    concept, changes = edited.concept, edited.changes
    for line in edited.notes:
        note(line)
    if as_json:
        about = {"version": edited.version, "joined": edited.joined, "left": edited.left, "moved": changes.moved}
        say_json(msgspec.to_builtins(concept or changes) | about)
        return
    if concept is None:
        say("\n".join(diff_lines(changes)) or f"{'The file' if subject else 'That'} changes nothing.")
    else:
        is_retired = any(each.id == concept.id for each in changes.removed)
        say(f"Retired {concept.label!r}." if is_retired else "\n".join(concept_details(concept, curated)))
        for verb, names in (("joined", edited.joined), ("left", edited.left)):
            if names and not is_retired:
                say(f"{counted(len(names), 'object')} {verb} it: {listed(names)}")
        for each in changes.curated:
            if each.field == "parents" and each.id == concept.id:
                now, was = (listed(list(map(repr, labels))) for labels in (each.now, each.was))
                say(f"It is now under {now}, and was under {was}.")
        for line in move_lines(changes):
            say(line)
    if given.get("dry_run"):
        note("Nothing was stored.")
    elif edited.made_version:
        note(f"Stored {split_reference(reference)[0]}@{edited.version}.")
