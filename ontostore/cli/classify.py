"""`ontostore classify`."""

import sys
from collections.abc import Iterable, Iterator
from typing import Annotated, Unpack

import ontostore
from ontostore.api.origin import spare_source
from ontostore.api.stored import StoredOntology
from ontostore.cli import options
from ontostore.cli.making import holdout_lines
from ontostore.cli.output import json_text, note, say, say_json, suggestion_line
from ontostore.cli.parameters import Argument, Option
from ontostore.errors import InputError
from ontostore.hierarchy.notes import name_of
from ontostore.model.answers import Classification, Concept
from ontostore.model.context import Context
from ontostore.model.table import Table
from ontostore.text.formatting import counted, listed
from ontostore.text.names import split_names

_CONCEPTS_SHOWN = 5


def classify(
    reference: options.Reference,
    source: Annotated[str | None, Argument(metavar="FILE", help="New objects, or - for standard input.")] = None,
    has: options.Has = None,
    row: options.Row = None,
    stored_object: Annotated[str | None, Option("--object", metavar="NAME", help="A stored object.")] = None,
    neighbours: Annotated[
        list[str] | None, Option(metavar="A,B", help="The stored objects that a new one is like, in a space.")
    ] = None,
    sure_at: Annotated[
        str | None, Option(metavar="SHARE|P%", help="The confidence from which a prediction is sure. By default 97%.")
    ] = None,
    holdout: Annotated[
        float | None, Option(metavar="SHARE", help="Instead, test the answers on such a share of the stored rows.")
    ] = None,
    output: Annotated[
        str | None,
        Option("--output", "-o", metavar="FILE", help="Write a .csv or .tsv table, or - for standard output."),
    ] = None,
    cypher: options.Cypher = None,
    server: options.Server = None,
    store: options.StoreOption = None,
    as_json: options.Json = False,
    **reading: Unpack[options.Reading],
) -> None:
    """Find the most specific concepts of new objects."""
    if (
        sum(given is not None for given in (source, cypher or server, has, row, stored_object, neighbours, holdout))
        != 1
    ):
        raise InputError(
            "Say what to classify in exactly one way: a FILE, --cypher, --has, --row, --object, --neighbours "
            "or --holdout."
        )
    bar = None if sure_at is None else options.share_of(sure_at, "--sure-at")
    if output == "-" and as_json:
        raise InputError("Standard output takes either the table or --json. Leave one out.")
    spare_source(output, source)
    with ontostore.connect(store) as opened:
        stored = opened.get(reference)
        if holdout is not None:
            tested = stored.holdout(holdout)
            say(json_text({"holdout": tested}) if as_json else "\n".join(holdout_lines(tested)))
            return
        target = sys.stdout.buffer if output == "-" else output
        answers: Iterable[Classification]
        if has is row is stored_object is neighbours is None:
            rows = _noted(stored.read(options.rows_from(opened, source, cypher, server), **reading))
            answers, count = stored.iter_answers(rows, sure_at=bar), len(rows.objects)
            if target is not None:
                stored.classify_to(rows, target, sure_at=bar)
        else:
            if stored_object is not None:
                answer = stored.classify_object(stored_object, sure_at=bar)
            elif neighbours is not None:
                answer = stored.classify_neighbours(split_names(neighbours, stored.model.objects))
            else:
                answer = classify_given(stored, has, row, bar)
            answers, count = [answer], 1
            if target is not None:
                stored.write_answers([answer], target)
        if isinstance(target, str):
            note(f"Wrote {counted(count, 'answer')} to {output}.")
        is_named = has is row is neighbours is None
        for answer in answers if as_json or output is None else ():
            if as_json:
                say_json(answer)
            else:
                say("\n".join(_lines(answer, f"Object {answer.object}" if is_named else "The new object")))


def _noted(rows: Context | Table) -> Context | Table:
    for line in getattr(rows, "notes", ()):
        note(line)
    return rows


def classify_given(
    stored: StoredOntology, has: list[str] | None, row: list[str] | None, sure_at: float | None = None
) -> Classification:
    """The answer for `--row`, or else for `--has`."""
    if row is not None:
        record = options.record_of(row, stored.schema.kinds)
        return stored.classify_row(_noted(stored.read([record])), sure_at)
    return stored.classify(split_names(has, stored.attributes), sure_at=sure_at)


def _concept_lines(concepts: list[Concept], explained: bool) -> Iterator[str]:
    for concept in concepts[:_CONCEPTS_SHOWN]:
        yield f"  {name_of(concept)}"
        if explained and concept.rule:
            yield f"    {concept.definition}"
        elif explained and concept.intent:
            yield f"    attributes: {listed(concept.intent, 20)}"
        if explained and concept.typical:
            yield f"    typically: {'; '.join(concept.typical)}"
        if explained and concept.examples:
            yield f"    for example: {', '.join(concept.examples)}"
    if len(concepts) > _CONCEPTS_SHOWN:
        yield f"  and {counted(len(concepts) - _CONCEPTS_SHOWN, 'larger concept')}, which --json lists"


def _lines(answer: Classification, subject: str) -> Iterator[str]:
    if answer.unknown:
        yield f"{subject} is unknown."
    elif answer.suggestions and answer.concepts[0].rule == [] and not answer.possible:
        yield f"{subject} meets no rule."
    else:
        is_approximate = answer.concepts[0].possible_size is not None
        yield f"{subject} is {'certainly ' if is_approximate else ''}in:"
        yield from _concept_lines(answer.concepts, explained=True)
        if others := [concept for concept in answer.possible if concept not in answer.concepts]:
            yield "It is possibly in:"
            yield from _concept_lines(others, explained=False)
    if answer.suggestions:
        yield from ["Suggestions:", *(f"  {suggestion_line(each)}" for each in answer.suggestions)]
    for miss in answer.near_misses[:_CONCEPTS_SHOWN]:
        yield f"It has what {miss.concept.label!r} is named for, but not what its members share: {listed(miss.lacks)}."
    if answer.neighbours:
        names = [each.name + (f" ({each.label})" if each.label else "") for each in answer.neighbours]
        yield f"Its neighbours: {listed(names)}"
    if answer.voters:
        votes = [f"{each.name} ({each.label}) {each.share:.0%}" for each in answer.voters]
        yield f"The nearest rows vote: {listed(votes)}"
    if answer.words:
        yield f"The words that counted: {listed([f'{each.word} ({each.share:.0%})' for each in answer.words])}"
    for column, value in answer.unseen.items():
        yield f"No stored object has {column}={value}."
    if answer.left_out:
        yield f"Left out: {listed(answer.left_out)}"
    if (matching := answer.matching) and matching.size:
        examples = listed(matching.examples, total=matching.size)
        yield f"What was given matches {counted(matching.size, 'stored object')}: {examples}"
        if also := [name for name in matching.intent if name not in answer.attributes]:
            yield f"  all also have: {listed(also, 20)}"
        if matching.labels:
            yield f"  labels: {listed([f'{count:,} {label}' for label, count in matching.labels.items()])}"
    elif matching:
        yield "No stored object has all that was given."
    if answer.prediction is not None:
        # Rounded down, so that it is never 100%, and never seems to reach a bar that it misses.
        confidence = f"Confidence {min(int(100 * (answer.confidence or 0) + 1e-9), 99)}%."
        sure = "sure" if answer.sure else "not sure"
        yield f"Prediction: {answer.prediction} ({sure}). {confidence} {answer.reason}".rstrip()
    elif answer.reason:
        yield answer.reason
