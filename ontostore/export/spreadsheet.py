"""The CSV form: a row for each concept, to sort and filter in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from ontostore.export.outline import Outline
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Rough, Stating
from ontostore.hierarchy.concept_sheet import (
    FIELDS,
    ORIGINAL,
    SEPARATOR,
    STAMP,
    TRANSLATED,
    editable_cells,
    heading_of,
    is_translation,
    stamp_of,
)
from ontostore.text.formatting import safe_cell

# Excel's limit, less room for the note. It spills a longer cell into the following rows.
_CELL_UNITS = 32_767 - 32
_OF_THESAURI = ("narrow_match", "related_match", "hidden_labels", "notations", "related")
_EMPTY = {"retired": "", "replaced by": ""}


def spreadsheet(outline: Outline) -> Iterator[str]:
    curated, model, names, kept = outline.curated, outline.model, outline.model.objects, _Kept(outline.model)
    exact = not isinstance(model, Rough)
    members = {"own objects" if exact else "own certain objects": model.homes}
    if isinstance(model, Rough):
        members["own possible objects"] = model.possible_homes
    if not outline.publication.individuals:
        members = {}
    # Each concept's own objects, by their places in the outline's order.
    own = [links.take(outline.objects).transposed(len(outline.ids)) for links in members.values()]
    ordered = [names[member] for member in outline.objects.tolist()]
    labels = [outline.label(concept, outline.asked_language) for concept in range(outline.count)]
    generated = model.labels
    language = outline.asked_language
    originals = TRANSLATED if is_translation(language, curated) else ()

    def editable(columns: list[str], cells: Mapping[str, str], defaults: Mapping[str, str]) -> Iterator[str]:
        for column in columns:
            yield cells[column]
            yield from [defaults[column]] if column in originals else []

    buffer = io.StringIO()
    writer = csv.writer(buffer)

    def line(cells: Iterable[object]) -> str:
        buffer.seek(0)
        buffer.truncate()
        writer.writerow([safe_cell(cell) if isinstance(cell, str) else cell for cell in cells])
        return buffer.getvalue()

    described = ["size", "attributes"] if exact else ["certain", "possible"]
    # Columns that only a thesaurus tends to need would be empty in most other sheets.
    used = {field for words in curated.reworded.values() for field in words}
    unused = () if isinstance(model, Stating) else set(_OF_THESAURI) - used
    edited = ["rule", *(column for column, field in FIELDS.items() if field != "label" and field not in unused)]
    headings = {column: heading_of(column, language, curated) for column in ("label", *edited)}
    first, rest = (
        editable(part, headings, {name: ORIGINAL + name for name in originals}) for part in (["label"], edited)
    )
    # Without the byte order mark, Excel misreads every accent.
    header = ["id", *first, *described, "parents", "parent ids", *members, *rest, *_EMPTY, *kept.headings, STAMP]
    yield "\ufeff" + line(header)
    for entry in outline.entries():
        concept = entry.concept
        cells = editable_cells(curated, concept, generated[concept], language)
        defaults = editable_cells(curated, concept, generated[concept], curated.language) if originals else {}
        cells["parents"] = _listed([labels[parent] for parent in entry.parents])
        cells["parent ids"] = _listed([outline.ids[parent] for parent in entry.parents])
        yield line(
            [
                entry.id,
                *editable(["label"], cells, defaults),
                int(model.sizes[concept]),
                int(model.possible_sizes[concept]) if isinstance(model, Rough) else _listed(entry.intent),
                cells["parents"],
                cells["parent ids"],
                *(_listed([ordered[place] for place in places[concept].tolist()]) for places in own),
                *editable(edited, cells, defaults),
                *_EMPTY.values(),
                *kept.cells(entry.id),
                stamp_of(cells, language),
            ]
        )
    # Where people make the concepts, they can bring one back by emptying its cell.
    for id, gone in sorted(curated.retired.items()) if isinstance(model, Stating) else ():
        cells = {"label": gone.label, "retired": "yes", "replaced by": curated.successor(id) or ""}
        row = {"id": id, header[1]: gone.label, **cells, STAMP: stamp_of(cells, language)}
        row |= zip(kept.headings, kept.cells(id), strict=True)
        yield line(row.get(heading, "") for heading in header)


class _Kept:
    """The columns for what an imported source says beyond words: IRIs, and a table's further cells."""

    def __init__(self, model: Hierarchy) -> None:
        self._model, vocabulary = model, model.vocabulary
        self._cells = {}
        if vocabulary and vocabulary.form == "table":
            self._cells = {id: vocabulary.entry(id).cells for id in vocabulary}
        self._names = list(dict.fromkeys(name for cells in self._cells.values() for name in cells))
        self._has_iris = bool(vocabulary and vocabulary.namespace)
        self.headings = ["iri"] * self._has_iris + [f"source {name}" for name in self._names]

    def cells(self, id: str) -> list[str]:
        own = self._cells.get(id, {})
        return [self._model.own_iri(id)] * self._has_iris + [own.get(name, "") for name in self._names]


def is_export(path: Path) -> bool:
    starts = ("\ufeffid,label,".encode(), "\ufeffid,label@".encode())
    with path.open("rb") as stream:
        return stream.read(len(starts[0])) in starts


def _listed(items: list[str]) -> str:
    """The items in one cell; or as many as fit, and the number of the rest."""
    text = SEPARATOR.join(items)
    if 2 * len(text) > _CELL_UNITS:
        used = 0
        for shown, item in enumerate(items):
            used += len(item.encode("utf-16-le")) // 2 + len(SEPARATOR)
            if used > _CELL_UNITS:
                return SEPARATOR.join([*items[:shown], f"… and {len(items) - shown} more"])
    return text
