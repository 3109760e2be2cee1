"""The answers of `classify` as a table with a row for each object, and that table as CSV."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ontostore import arrow
from ontostore.classify.placements import VERDICTS, Placements, Predictions, Suggested
from ontostore.classify.texts import Texts
from ontostore.errors import InputError
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Stating
from ontostore.hierarchy.curated import Curated
from ontostore.model.answers import Classification
from ontostore.model.sets import Array, Sets, distinct, offsets_of
from ontostore.model.table import Schema
from ontostore.text.formatting import FORMULA_SIGNS, safe_cell
from ontostore.text.names import distinct_names
from ontostore.threads import ahead

_DELIMITERS = {".csv": ",", ".tsv": "\t"}
_SEPARATOR = " | "
_TYPES = {"confidence": pa.float64(), "sure": pa.bool_(), "suggestion confidence": pa.float64()}

# The cells of a batch, column by column. Texts that repeat are dictionary arrays.
Cells = list[pa.Array]
Names = Callable[[Array], tuple[list[str], list[str]]]  # the ids and the labels of some concepts


def headings(model: Hierarchy) -> list[str]:
    """The first column has the objects' names under the id column's own, so that it joins with the input."""
    schema = model.schema
    predicted = ["prediction", "confidence", "sure"] if schema.label else []
    suggested = ["suggestion", "suggestion confidence", "suggestions", "suggestion ids", "suggestion confidences"]
    own = [
        *predicted,
        *suggested * isinstance(model, Stating),
        "verdict",
        "concepts",
        "concept ids",
        "possible",
        "reason",
    ]
    return [*distinct_names([schema.id or "object"], own), *own]


def cells_of_batches(batches: Iterable[Placements], curated: Curated[Hierarchy]) -> Iterator[Cells]:
    names = _ConceptNames(curated.names_at, len(curated.model.parents))
    return (_cells(placed, names, curated.model.schema) for placed in batches)


def cells_of_answers(answers: Sequence[Classification], model: Hierarchy) -> Cells:
    """For answers that have been made already."""
    labels = {concept.id: concept.label for each in answers for concept in (*each.concepts, *each.possible)}
    labels |= {suggestion.id: suggestion.label for each in answers for suggestion in each.suggestions}
    ids, rows = list(labels), np.arange(len(answers))
    numbers = {id: number for number, id in enumerate(ids)}

    def listed(field: str) -> Sets:
        lists = [[numbers[concept.id] for concept in getattr(each, field)] for each in answers]
        return Sets(offsets_of(list(map(len, lists))), np.array([each for own in lists for each in own], np.int32))

    confidences = [suggestion.confidence for each in answers for suggestion in each.suggestions]
    placed = Placements(
        [each.object for each in answers],
        listed("concepts"),
        listed("possible"),
        np.array([VERDICTS.index(each.verdict) for each in answers], int),
        Texts(rows, [each.reason for each in answers]),
        Predictions(
            Texts(rows, [each.prediction or "" for each in answers]),
            np.array([each.confidence or 0 for each in answers], float),
            np.array([each.sure for each in answers], bool),
        ),
        lambda row: {},
        Suggested(listed("suggestions"), np.array(confidences, float), lambda *_: ([], [], None))
        if isinstance(model, Stating)
        else None,
    )
    names = _ConceptNames(lambda new: ([ids[each] for each in new], [labels[ids[each]] for each in new]), len(ids))
    return _cells(placed, names, model.schema)


class _ConceptNames:
    """The ids and labels of the concepts that have been used so far. Making all of a lattice's would take long."""

    def __init__(self, names: Names, count: int) -> None:
        self._names, self._places = names, np.full(count, -1)
        self.ids = self.labels = arrow.texts([])

    def lists(self, concepts: Sets, *fields: str) -> Iterator[pa.Array]:
        first, cases = distinct(len(concepts), concepts.hashes)
        concepts = concepts.take(first)
        used = np.bincount(concepts.members, minlength=len(self._places)) > 0
        if len(new := np.flatnonzero(used & (self._places < 0))):
            self._places[new] = len(self.ids) + np.arange(len(new))
            more = map(arrow.texts, self._names(new))
            self.ids, self.labels = map(pa.concat_arrays, zip((self.ids, self.labels), more, strict=True))
        offsets, places = arrow.numbers(concepts.offsets), arrow.numbers(self._places[concepts.members])
        for field in fields:
            lists = pa.LargeListArray.from_arrays(offsets, getattr(self, field).take(places))
            yield pa.DictionaryArray.from_arrays(arrow.numbers(cases), pc.binary_join(lists, arrow.text(_SEPARATOR)))


def _coded(texts: Texts, present: Array | None = None) -> pa.Array:
    return pa.DictionaryArray.from_arrays(arrow.numbers(texts.codes, present), arrow.texts(texts.texts))


def _cells(placed: Placements, names: _ConceptNames, schema: Schema) -> Cells:
    made, given = placed.predictions, placed.predictions.labels.filled
    predicted = [_coded(made.labels, given), arrow.numbers(made.confidence, given), arrow.numbers(made.sure)]
    possible = placed.possible
    if len(possible.members):
        possible = possible.minus(placed.certain, np.arange(len(possible)))
    return [
        arrow.texts(placed.objects),
        *(predicted if schema.label else []),
        *(_suggested_cells(placed.suggested, names) if placed.suggested else []),
        _coded(Texts(placed.verdicts, VERDICTS)),
        *names.lists(placed.certain, "labels", "ids"),
        *names.lists(possible, "labels"),
        _coded(placed.reasons),
    ]


def _suggested_cells(suggested: Suggested, names: _ConceptNames) -> Cells:
    """The likeliest alone, and then all in their order."""
    concepts, texts = suggested.concepts, [f"{each:.2f}" for each in suggested.confidence.tolist()]
    first, confidence = suggested.first
    return [
        *names.lists(first, "labels"),
        arrow.numbers(confidence, first.sizes > 0),
        *names.lists(concepts, "labels", "ids"),
        arrow.texts(map(_SEPARATOR.join, Sets(concepts.offsets, np.arange(len(texts))).lists(texts))),
    ]


def as_arrow(batches: Iterable[Cells], model: Hierarchy) -> pa.Table:
    shape = pa.schema([(name, _TYPES.get(name, pa.string())) for name in headings(model)])
    typed = ([cells.cast(type) for cells, type in zip(batch, shape.types, strict=True)] for batch in batches)
    return pa.Table.from_batches([pa.RecordBatch.from_arrays(batch, schema=shape) for batch in typed], shape)


def as_csv(batches: Iterable[Cells], model: Hierarchy, suffix: str) -> Iterator[bytes]:
    if (delimiter := _DELIMITERS.get(suffix.lower())) is None:
        raise InputError("Answers are written as a table of text. Give a file name that ends in .csv or .tsv.")
    names = headings(model)

    def lines(batch: Cells, plain: str = "") -> bytes:
        *others, last = (_written(cells, delimiter, name == plain) for name, cells in zip(names, batch, strict=True))
        last = pc.binary_join_element_wise(last, arrow.text("\r\n"), arrow.text(""))
        joined = pc.binary_join_element_wise(*others, last, arrow.text(delimiter), null_handling="replace")
        return memoryview(joined.buffers()[2] or b"")[: pc.sum(pc.binary_length(joined), min_count=0).as_py()]  # type: ignore[return-value]

    def pieces() -> Iterator[bytes]:
        yield "\ufeff".encode()  # Without the byte order mark, Excel misreads every accent.
        yield lines([arrow.texts([name]) for name in names])
        yield from ahead(lambda batch: lines(batch, plain="concept ids"), batches)

    return pieces()


def _written(cells: pa.Array, delimiter: str, is_plain: bool = False) -> pa.Array:
    """As cells of CSV. Arrow's own writer would put every text in quotes, which tools such as `cut` take for text."""
    if pa.types.is_dictionary(cells.type):
        return _written(cells.dictionary, delimiter, is_plain).take(cells.indices)
    if is_plain or not pa.types.is_large_string(cells.type):
        return cells.cast(pa.large_string())
    start = "(^|;)" if _holds(cells, ";") else "^"
    if pc.any(risky := pc.match_substring_regex(cells, rf"{start}[' \"]*[{FORMULA_SIGNS}]")).as_py():
        cells = pc.replace_with_mask(cells, risky, arrow.texts(map(safe_cell, cells.filter(risky).to_pylist())))
    if (has_quotes := _holds(cells, '"')) or _holds(cells, delimiter):
        quote, doubled = arrow.text('"'), pc.replace_substring(cells, '"', '""') if has_quotes else cells
        quoted = pc.binary_join_element_wise(quote, doubled, quote, arrow.text(""))
        cells = pc.if_else(pc.match_substring_regex(cells, f'["{delimiter}]'), quoted, cells)
    return cells


def _holds(cells: pa.Array, sign: str) -> bool:
    """Far quicker than a search of each cell."""
    return bool((np.frombuffer(cells.buffers()[2] or b"", np.uint8) == ord(sign)).any())
