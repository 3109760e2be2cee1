"""Making a release, after a look at what would be frozen."""

from msgspec import structs

from ontostore.api.history import require_last_change
from ontostore.api.stored import StoredOntology
from ontostore.errors import ConfirmationError, InputError
from ontostore.model.history import checked_message, checked_tag, release_path
from ontostore.model.publication import Publication
from ontostore.store import history
from ontostore.store.publishing import OvertakenError
from ontostore.store.repository import Repository
from ontostore.text.formatting import counted, listed


def release(
    repository: Repository, reference: str, tag: str, message: str | None, yes: bool, dry_run: bool, after: int | None
) -> StoredOntology:
    from ontostore.export.iris import Iris  # It needs rdflib.

    tag = checked_tag(tag)
    while True:
        catalogue, numbers = repository.resolve(reference)
        if (number := numbers[-1]) != catalogue.published[-1]:
            raise InputError(f"Only the latest version can be released. Go back first with `revert {reference}`.")
        require_last_change(catalogue.name, catalogue.last_change, after)
        history.check_releasable(catalogue, number, tag)
        latest = StoredOntology(repository, repository.version(catalogue, number))
        faults, latest.notes = _findings(latest, dry_run)
        if faults and not (yes or dry_run):
            raise ConfirmationError(f"A release never changes, and {latest.reference} has {' and '.join(faults)}.")
        latest.notes[:0] = [f"It has {each}." for each in faults]
        iri = str(Iris(latest.outline(Publication(latest.name))).version(release_path(tag)))
        latest.notes.append(f"Its version IRI is {iri}")
        try:
            if not dry_run:
                history.release(repository, latest.graph, tag, iri, checked_message(message), catalogue.last_change)
            return latest
        except OvertakenError:
            continue  # What is released must be what was checked.


def _findings(ontology: StoredOntology, dry_run: bool) -> tuple[list[str], list[str]]:
    """The faults that need confirming, and warnings."""
    review, scheme = ontology.review(), ontology.scheme
    circles = [" > ".join(each.label for each in circle[:6]) for circle in review.circles]
    serious = {"circle": circles, "clashing label": [each.label for each in review.clashing_labels]}
    faults = [f"{counted(len(own), noun)} ({listed(list(map(repr, own)), 3)})" for noun, own in serious.items() if own]
    others = [
        f"{name.replace('_', ' ')} ({len(found):,})"
        for name, found in structs.asdict(review).items()
        if found and name not in ("circles", "clashing_labels")
    ]
    warnings = [f"`review` lists more that may deserve a look: {', '.join(others)}."] * bool(others)
    if not (ontology.model.vocabulary and ontology.model.vocabulary.triples):
        wanted = {"base_iri": "base IRI", "title": "title", "description": "description", "licence": "licence"}
        if lacking := [name for field, name in wanted.items() if field not in scheme]:
            advice = (
                "To have those in it, use `curate scheme` first"
                if dry_run
                else "`curate scheme` gives those to a later release"
            )
            warnings.append(f"Its scheme has no {listed(lacking)}. {advice}.")
    return faults, warnings
