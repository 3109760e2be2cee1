"""An ontology's log, and who its changes are logged under."""

from ontostore.api.stored import StoredOntology
from ontostore.errors import ConflictError
from ontostore.model.history import Logged, authoring
from ontostore.model.version import is_numbered
from ontostore.store import history
from ontostore.store.repository import Repository

__all__ = ["authoring"]


def log(repository: Repository, reference: str, concept: str | None, full: bool) -> list[Logged]:
    catalogue, numbers = repository.resolve(reference)
    if concept is not None:
        id = StoredOntology(repository, repository.get(reference)).curated.id_of(concept)
        changes = list(history.changes_of(repository, catalogue, id))
    else:
        changes = [history.in_full(repository, catalogue, each) if full else each for each in catalogue.changes]
    return [each for each in reversed(changes) if each.version <= numbers[-1] or not is_numbered(reference)]


def require_last_change(name: str, last: int, seen: int | None) -> None:
    if seen not in (None, last):
        raise ConflictError(f"Someone has changed {name} since you looked. See what `log` lists, and then try again.")
