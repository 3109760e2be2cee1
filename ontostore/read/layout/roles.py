"""Which column names the rows, and which would only make a heap of attributes."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from ontostore.model.recipe import MOST_WORDS
from ontostore.model.table import ColumnKind
from ontostore.read.names import heading_words
from ontostore.read.types import words
from ontostore.read.types.columns import ColumnReader

# Lists of very many tags are links between the rows, unless hardly any two rows share one.
_RECURRING = 0.05

_NAME_WORDS = {"name", "names", "object", "objects", "title", "nom", "nombre", "gegenstand", "objekt"}
_ID_WORDS = {"id", "uuid", "guid", "identifier", "isbn", "sku", "rowid"}
_BARE_NAMES = {("name",), ("id",)}
_NUMBER_WORDS = {"number", "no", "nr", "num", "nummer", "#"}
_NUMBERED_THINGS = {"sample", "serial", "row", "record", "case", "order", "ticket", "invoice", "account", "phone"}
_NUMBERED_THINGS |= {"customer", "patient", "item", "part", "id", "lfd", "specimen", "subject", "employee", "student"}
_ROW_WORDS = _NUMBER_WORDS | _NAME_WORDS | {"index", "row", "unnamed", "key", "zip", "postcode", "phone", "plz"}
_TEXT_WORDS = {"comment", "comments", "note", "notes", "remark", "remarks", "description", "bemerkung", "kommentar"}


@dataclass(frozen=True)
class Profile:
    """What a column looks like, as far as its role depends on it."""

    name: str
    kind: ColumnKind | None
    heading: tuple[str, ...]  # the words of its name; none if the header was blank
    filled: int
    distinct: int  # of numbers, counted only if they may be ids
    words_per_cell: float = 0
    whole: bool = False  # whole numbers, none negative
    counting: bool = False  # 1, 2, 3, … from the first row to the last
    recurring: float = 0  # of tags: the share of their uses that are of a tag which several rows have

    @property
    def called_id(self) -> bool:
        last = set(self.heading[-1:])
        if self.kind == "category":
            return bool(last & (_NAME_WORDS | _ID_WORDS)) or self._called_number
        return self.whole and (bool(last & _ID_WORDS) or self._called_number)

    @property
    def _called_number(self) -> bool:
        if len(self.heading) == 1:
            return self.heading[0] in _ROW_WORDS and (self.distinct == self.filled or self.heading[0] != "index")
        return len(self.heading) > 1 and self.heading[-1] in _NUMBER_WORDS and self.heading[-2] in _NUMBERED_THINGS


def profile(reader: ColumnReader, name: str, kind: ColumnKind | None) -> Profile:
    cells = reader.sheet.columns[name]
    heading = () if name in reader.sheet.unnamed else heading_words(name)
    if kind == "number":
        readings = reader.quantities.parsed(name, kind, cells).values
        first, last = np.fmax(*readings[cells.codes[[0, -1]]].T)
        # Only these can be ids, and counting a long column's values takes time.
        named = not heading or Profile(name, kind, heading, 0, 0, whole=True).called_id
        values = np.fmax(*readings.T)[cells.codes] if named or last - first == len(cells) - 1 else np.empty(0)
        values = values[~np.isnan(values)]
        if len(values) and values.min() >= 0 and (values == np.floor(values)).all():
            counting = len(values) == len(cells) and values[0] <= 1 and bool((np.diff(values) == 1).all())
            distinct = np.count_nonzero(np.diff(np.sort(values))) + 1
            return Profile(name, kind, heading, len(values), int(distinct), whole=True, counting=counting)
    if kind not in ("category", "tags"):
        return Profile(name, kind, heading, 0, 0)
    missing = reader.missing(name)
    wordiness = _words_per_cell(cells.sample.text_set - missing)
    filled = len(cells)
    if gaps := cells.among(missing):
        filled -= cells.counts[np.fromiter(map(missing.__contains__, cells.texts), bool)].sum()
    if kind == "tags":
        separator = words.tag_separator(cells) or "\n"
        uses: Counter[str] = Counter()
        for text, rows in zip(cells.texts, cells.counts.tolist(), strict=True):
            for tag in () if text in missing else set(words.split_tags(text, [separator])):
                uses[tag] += rows
        recurring = sum(count for count in uses.values() if count > 1) / max(uses.total(), 1)
        return Profile(name, kind, heading, int(filled), len(uses), wordiness, recurring=recurring)
    return Profile(name, kind, heading, int(filled), cells.different - len(gaps), wordiness)


def _words_per_cell(texts: set[str]) -> float:
    return " ".join(texts).count(" ") / max(len(texts), 1) + 1


def naming_column(profiles: list[Profile], rows: int, described: set[str]) -> str | None:
    """The column that plainly names the rows, if one does."""
    if len(profiles) < 2:
        return None
    others = [column.name for column in profiles if column.kind not in ("cross", None)]

    def claim(column: Profile) -> int:
        share, leads, among_crosses = column.distinct / rows, column is profiles[0], others == [column.name]
        if column.name in described:
            return 0
        if column.kind == "category" and not set(column.heading) & _TEXT_WORDS:
            if column.called_id and (share >= 0.5 or among_crosses or (leads and column.heading in _BARE_NAMES)):
                return 5 if share > 0.9 else 2
            if share > 0.5 and (not column.heading or (leads and among_crosses)):
                return 4
            if share >= 0.85 and (among_crosses or (leads and rows > 1)):
                return 4
            return int(share == 1 and rows >= 5 and column.words_per_cell <= 4)
        if column.whole and share > 0.9 and (column.called_id or (leads and not column.heading)):
            return 3
        return 3 if leads and column.counting and (rows >= 12 or among_crosses) else 0

    best = max(profiles, key=claim)
    return best.name if claim(best) else None


def reason_to_ignore(column: Profile) -> str | None:
    if column.kind == "number":
        if column.counting and column.filled >= 12:
            return "row numbers"
        return "ids" if column.called_id and column.distinct > min(12, 0.9 * column.filled) else None
    if column.kind not in ("category", "tags"):
        return None
    if column.distinct < 2:
        return "free text" if set(column.heading[-1:]) & _TEXT_WORDS and column.filled == 1 else None
    mostly_single = column.kind == "category" and column.distinct > column.filled / 2
    if set(column.heading[-1:]) & _TEXT_WORDS and (mostly_single or column.words_per_cell > 3):
        return "free text"
    if column.words_per_cell > 5 and mostly_single:
        return "free text"
    if column.recurring >= _RECURRING:
        return None
    if column.distinct > MOST_WORDS or (mostly_single and column.distinct > 20):
        return f"{column.distinct:,} different values"
    unique = column.kind == "category" and column.distinct == column.filled
    return "names or ids" if unique and (column.called_id or column.filled >= 8) else None
