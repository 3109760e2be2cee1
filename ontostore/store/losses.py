"""The curators' words that a drop would discard."""

from contextlib import suppress

from ontostore.errors import StoreError
from ontostore.model.concept_words import edits_between, name_of
from ontostore.store.repository import Repository


def lost_words(repository: Repository, name: str, numbers: list[int]) -> list[str]:
    """The labels of the concepts that have words in the latest version which the one that remains lacks."""
    catalogue = repository.engine.catalogue(name)
    latest = max(catalogue.published, default=0)
    remaining = max((number for number in catalogue.published if number not in numbers), default=0)
    kept = {term.key: term.words for term in catalogue.curation(remaining).terms}
    lost = {
        term.concept: name_of(term.words)
        for term in catalogue.curation(latest).terms
        if any(edit.texts for edit in edits_between(term.concept, kept.get(term.key, {}), term.words))
    }
    with suppress(StoreError):  # A damaged version can be dropped too.
        if lost:
            version = repository.version(catalogue, latest)
            if remaining and version.header.origin.command == "curate":
                # Adding a concept is all that such a version did, so whoever drops it means that concept.
                added = set(version.model.ids).difference(repository.version(catalogue, remaining).model.ids)
                lost = {id: label for id, label in lost.items() if id not in added}
            present = [version.model.numbers[id] for id in lost if id in version.model.numbers]
            generated = dict(zip(*version.model.names_at(present), strict=True))
            lost = {id: label or generated.get(id) for id, label in lost.items()}
    return [label or id[:8] for id, label in lost.items()]
