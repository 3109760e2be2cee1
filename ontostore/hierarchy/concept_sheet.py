"""The cells of a concept that a curator may edit in a spreadsheet. The export writes them, and the import reads them.

Each row has a stamp, with a checksum of each cell as it was exported. By that the import tells what was edited in the
file from what has changed in the store since.

A sheet for translating holds only the words of its language, under headings such as `label@de`. So it says what its
language is, whichever columns are deleted.
"""

import zlib
from collections.abc import Mapping

from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import typed_rule
from ontostore.model.concept_words import LISTED, MATCHES, Field, Words, tags_for
from ontostore.text.names import clean_name

SEPARATOR = " | "
STAMP = "stamp"
FIELDS: dict[str, Field] = {
    "label": "label",
    "definition": "definition",
    "synonyms": "synonyms",
    "note": "note",
    **{field.replace("_", " "): field for field in MATCHES},
}
STAMPED = ("rule", "parents", *FIELDS)
TRANSLATED = tuple(column for column, field in FIELDS.items() if field not in MATCHES)
ORIGINAL = "default "  # starts the heading of a column that shows a translator what to translate


def is_translation(language: str) -> bool:
    return bool(tags_for(language)[0])


def heading_of(column: str, language: str) -> str:
    return f"{column}@{language}" if column in TRANSLATED and is_translation(language) else column


def tags_of(field: Field, language: str) -> tuple[str, ...]:
    """The language tags that a cell stands for. An edit is written under the first."""
    first, _ = tags = tags_for(language)
    return ("",) if field in MATCHES else (first,) if first else tags


def word_cell(words: Words, field: Field, language: str) -> str:
    texts = [text for tag in tags_of(field, language) for text in words.get(field, {}).get(tag, ())]
    return SEPARATOR.join(texts if field in LISTED else texts[:1])


def editable_cells(model: Hierarchy, concept: int, label: str, words: Words, language: str) -> dict[str, str]:
    """`label` is the generated one."""
    cells = {column: word_cell(words, field, language) if words else "" for column, field in FIELDS.items()}
    rule = typed_rule(model, concept)
    if is_translation(language):
        return cells | {"rule": rule}
    generated = model.definition(concept, label, [], True) if rule else ""
    return cells | {"rule": rule, "label": cells["label"] or label, "definition": cells["definition"] or generated}


def checksum(cell: str) -> str:
    return f"{zlib.crc32(clean_name(cell).encode()):x}" if cell else ""


def stamp_of(cells: Mapping[str, str], language: str) -> str:
    return ".".join([language, *(checksum(cells[column]) for column in STAMPED)])


def read_stamp(stamp: str) -> tuple[str, dict[str, str]] | None:
    """The language of the export, and the checksum of each cell."""
    language, *checksums = stamp.split(".")
    return (language, dict(zip(STAMPED, checksums, strict=True))) if len(checksums) == len(STAMPED) else None
