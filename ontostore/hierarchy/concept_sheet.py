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
from ontostore.hierarchy.curated import Curated
from ontostore.model.concept_words import LISTED, MATCHES, UNTAGGED, Field, Words, tags_for
from ontostore.text.names import clean_name

SEPARATOR = " | "
STAMP = "stamp"
FIELDS: dict[str, Field] = {
    "label": "label",
    "definition": "definition",
    "synonyms": "synonyms",
    "note": "note",
    **{field.replace("_", " "): field for field in (*MATCHES, "hidden_labels", "notations", "related")},
}
# New columns come last, so that the shorter stamp of an older export still says what it knows.
STAMPED = ("rule", "parents", *FIELDS, "parent ids", "retired")
_LEAST_STAMPED = 9
TRANSLATED = tuple(column for column, field in FIELDS.items() if field not in UNTAGGED)
ORIGINAL = "default "  # starts the heading of a column that shows a translator what to translate


def is_translation(language: str, curated: Curated[Hierarchy]) -> bool:
    return tags_for(language) != tags_for(curated.language)


def heading_of(column: str, language: str, curated: Curated[Hierarchy]) -> str:
    return f"{column}@{language}" if column in TRANSLATED and is_translation(language, curated) else column


def tags_of(field: Field, language: str, curated: Curated[Hierarchy]) -> tuple[str, ...]:
    """The language tags that a cell stands for. An edit is written under the first."""
    if field in UNTAGGED:
        return ("",)
    if is_translation(language, curated):
        return (language.lower(),)
    return tuple(sorted(tags_for(language), key=lambda tag: tag != curated.model.language))


def word_cell(words: Words, field: Field, language: str, curated: Curated[Hierarchy]) -> str:
    texts = [text for tag in tags_of(field, language, curated) for text in words.get(field, {}).get(tag, ())]
    return SEPARATOR.join(curated.readable(field, texts) if field in LISTED else texts[:1])


def editable_cells(curated: Curated[Hierarchy], concept: int, label: str, language: str) -> dict[str, str]:
    """`label` is the generated one."""
    model, words = curated.model, curated.words.get(curated.model.ids[concept], {})
    cells = {
        column: word_cell(words, field, language, curated) if field in words else "" for column, field in FIELDS.items()
    }
    rule = typed_rule(model, concept)
    if is_translation(language, curated):
        return cells | {"rule": rule}
    generated = model.definition(concept, label, [], True) if rule else ""
    return cells | {"rule": rule, "label": cells["label"] or label, "definition": cells["definition"] or generated}


def checksum(cell: str) -> str:
    return f"{zlib.crc32(clean_name(cell).encode()):x}" if cell else ""


def stamp_of(cells: Mapping[str, str], language: str) -> str:
    return ".".join([language, *(checksum(cells.get(column, "")) for column in STAMPED)])


def read_stamp(stamp: str) -> tuple[str, dict[str, str]] | None:
    """The language of the export, and the checksum of each cell."""
    language, *checksums = stamp.split(".")
    is_whole = len(checksums) in (_LEAST_STAMPED, len(STAMPED))
    return (language, dict(zip(STAMPED, checksums, strict=False))) if is_whole else None
