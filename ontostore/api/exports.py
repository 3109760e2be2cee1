"""What the front ends need to know of the export forms."""

from functools import lru_cache
from typing import TYPE_CHECKING

from ontostore import export
from ontostore.api.stored import StoredOntology
from ontostore.export.formats import MEDIA_TYPES, Form, checked_syntax, default_form
from ontostore.export.outline import Outline
from ontostore.model.publication import Publication

if TYPE_CHECKING:
    from ontostore.export.rdf import Descriptions

__all__ = ["MEDIA_TYPES", "Form", "checked_syntax", "default_form", "describe_concept"]


class _SameContent:
    """An outline, as the key to what was worked out for an earlier one of the same model and words."""

    def __init__(self, outline: Outline) -> None:
        self.outline, self._key = outline, (outline.model, outline.publication.edition, outline.curated.reference)

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _SameContent) and self._key == other._key


@lru_cache(maxsize=2)
def _descriptions(content: _SameContent) -> "Descriptions":
    """Those of an imported file take as long as to export it."""
    return export.descriptions(content.outline)


def describe_concept(stored: StoredOntology, id: str, syntax: str) -> bytes:
    """What an export says of one concept, which may be deprecated."""
    return _descriptions(_SameContent(stored.outline(Publication(stored.name)))).of_concept(id, syntax).encode()
