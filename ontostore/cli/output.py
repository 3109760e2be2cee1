"""Results go to standard output, and notes to standard error."""

import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

import msgspec

from ontostore.api.ontology import Ontology
from ontostore.api.stored import StoredOntology
from ontostore.cli.progress import clear_progress
from ontostore.cli.terminal import visible
from ontostore.errors import ConfirmationError, OntostoreError
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.curated import Curated
from ontostore.hierarchy.notes import name_of
from ontostore.model.answers import Concept, Suggestion
from ontostore.model.concept_words import LISTED
from ontostore.text.formatting import counted, listed

Result = TypeVar("Result")


def say(text: str = "") -> None:
    clear_progress()
    print(text)


def note(text: str) -> None:
    clear_progress()
    print(text, file=sys.stderr)


def confirm(question: ConfirmationError) -> None:
    """Return only if the user says yes. A script is refused."""
    if not sys.stdin.isatty():
        raise question
    clear_progress()
    print(f"{question.consequence} Go ahead? [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise OntostoreError("Nothing was changed.")


def confirmed(run: Callable[..., Result]) -> Result:
    """Run it, and again with `yes` if it asks and the user agrees."""
    try:
        return run()
    except ConfirmationError as question:
        confirm(question)
        return run(yes=True)


def json_text(value: Any) -> str:
    return msgspec.json.encode(value).decode()


def say_json(value: Any) -> None:
    """One value on one line."""
    clear_progress()
    print(json_text(value))


def say_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    # A cell keeps to its line, and is measured as it will be shown.
    lines = [[visible(re.sub(r"\r?\n|\t", " ", cell)) for cell in line] for line in (header, *rows)]
    widths = [max(len(line[place]) for line in lines) for place in range(len(header))]
    for line in lines:
        say("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())


def concept_details(concept: Concept, curated: Curated[Hierarchy] | None) -> list[str]:
    """A concept with all its words. `curated` names the related ones."""
    lines = [concept.iri] if concept.iri else []
    lines += [f"{tag}: {name}" for tag, name in sorted((concept.names or {}).items()) if tag]
    lines += filter(None, [concept.definition, concept.note and f"note: {concept.note}"])
    for key in LISTED:
        if texts := getattr(concept, key):
            lines.append(f"{key.replace('_', ' ')}: {', '.join(curated.readable(key, texts) if curated else texts)}")
    for field, by_language in (concept.words or {}).items():
        if field in ("definition", "note"):
            shown = getattr(concept, field)
            lines += [f"{field} ({tag}): {text}" for tag, (text,) in by_language.items() if tag and text != shown]
    return [name_of(concept), *(f"  {line}" for line in lines)]


def suggestion_line(suggestion: Suggestion) -> str:
    """Rounded down, so that it is never 100%."""
    reasons = [f"by the name {suggestion.named!r}"] if suggestion.named else []
    if suggestion.like:
        shared = f" ({', '.join(suggestion.words)})" if suggestion.words else ""
        reasons.append(f"like {'; '.join(suggestion.like)}{shared}")
    share = min(int(100 * suggestion.confidence + 1e-9), 99)
    return f"{suggestion.label}  {share}%" + (f"  {', and '.join(reasons)}" if reasons else "")


def summary_of(stored: StoredOntology) -> dict[str, Any]:
    """The keys that `--json` gives for a version."""
    header = stored.header
    pruning = header.pruning
    return {
        "name": stored.name,
        "version": stored.version,
        "tag": stored.tag,
        "kind": header.kind,
        "counts": header.counts,
        "min_support": pruning.min_support if pruning else 0,
        "pruning": pruning if pruning and (pruning.min_support or pruning.aoc) else None,
        "created": header.created,
        "release": header.release,
        "origin": header.origin,
        "message": header.message,
    }


def summary_lines(stored: StoredOntology) -> list[str]:
    lines, pruning = [stored.summary], stored.header.pruning
    if pruning and pruning.aoc:
        lines.append("It keeps only the concepts that introduce an attribute or an object.")
    if pruning and pruning.min_support:
        lines.append(f"It keeps only concepts with a support of at least {counted(pruning.min_support, 'object')}.")
        if pruning.automatic:
            lines.append("That support was chosen to fit the default limits. Choose another with --min-support.")
    return lines


def weight_lines(ontology: Ontology) -> list[str]:
    heaviest = sorted((ontology.model.weights or {}).items(), key=lambda pair: -pair[1])
    weights = [f"{column} {round(weight, 2):g}" for column, weight in heaviest]
    return [f"Weights of the columns: {listed(weights)}"] if len(weights) > 1 else []


def say_saved(stored: StoredOntology, as_json: bool, more: Mapping[str, Any] = {}) -> None:
    """What every command that makes a version prints. `more` are further keys of its JSON."""
    for line in stored.notes:
        note(line)
    if as_json:
        say_json(summary_of(stored) | ({"drift": stored.drift} if stored.drift else {}) | dict(more))
    for line in summary_lines(stored)[1 if as_json else 0 :]:
        (note if as_json else say)(line)
