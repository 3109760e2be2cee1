"""Which column names the rows, and which would only make a heap of attributes."""

import re
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from ontostore.model.recipe import MOST_CONCEPTS, MOST_WORDS
from ontostore.model.sets import Array
from ontostore.model.table import ColumnKind
from ontostore.read.names import heading_words
from ontostore.read.types import codes, prose
from ontostore.read.types.columns import ColumnReader
from ontostore.read.types.shapes import SLUGS

# Lists of very many tags are links between the rows, unless hardly any two rows share one.
_RECURRING = 0.05
_FEW_CODES = 12

_NAME_WORD = re.compile(r"names?|obje[ck]ts?|title|nom(bre)?|gegenstand")
_ID_WORD = re.compile(r"(uu|gu|row)?id|identifier|isbn|sku|gtin|ean|upc|barcode|phone")
_NUMBER_WORD = re.compile(r"n[or]|num(ber|mer)?|#")
_REMARK_WORD = re.compile(r"([ck]omment|note|remark|bemerkung)(s|ar|en)?")
_CODED = re.compile(r"\S*\d\S*|\d+ \w{1,4}|[A-Z]{1,6}|[a-z]+(-[a-z]+){2,}")
_ACRONYM_OR_ID = re.compile(r"[A-Z][A-Z0-9]{2}|(?i:id|n[or]|num|number|key)$")


@dataclass(frozen=True)
class Profile:
    """What a column looks like, as far as its role depends on it."""

    name: str
    kind: ColumnKind | None
    heading: tuple[str, ...]  # the words of its name; none if the header was blank
    filled: int = 0
    distinct: int = 0  # of numbers, counted only if they may be ids
    words_per_cell: float = 0
    sentences: bool = False
    coded: bool = False  # most of its values are no words, such as A12, 90 min, USD or a-long-slug
    one_case: bool = False  # most are all in capitals or all without, unlike proper names
    useless: str | None = None  # why its cells say nothing, however often they repeat
    whole: bool = False  # whole numbers, none negative
    counting: bool = False  # 1, 2, 3, … from the first row to the last
    serial: bool = False  # numbers that all differ, fill their range or are equally long
    assigned: bool = False  # numbers so close together that some would be equal, had they been measured
    nests: bool = False  # each of its values lies within one value of another column
    recurring: float = 0  # of tags: the share of their uses that are of a tag which several rows have

    def ends_in(self, word: re.Pattern[str]) -> bool:
        return bool(self.heading and word.fullmatch(self.heading[-1]))

    @property
    def is_remark(self) -> bool:
        return self.ends_in(_REMARK_WORD)

    @property
    def called_id(self) -> bool:
        worded = self.kind in ("category", "text")
        if not (self.heading and (worded or self.whole)):
            return False
        if self.ends_in(_ID_WORD) or self.heading[0] == "id" or (worded and self.ends_in(_NAME_WORD)):
            return True
        if len(self.heading) > 1:  # `order number` is an id, and `rooms number` a count.
            return self.ends_in(_NUMBER_WORD) and not self.heading[-2].endswith("s") and (worded or self.serial)
        is_position = self.heading[0] in ("index", "row", "unnamed", "key") and self.distinct == self.filled
        return is_position or self.ends_in(_NUMBER_WORD) or self.ends_in(_NAME_WORD)


def profile(reader: ColumnReader, name: str, kind: ColumnKind | None) -> Profile:
    cells, missing = reader.sheet.columns[name], reader.missing(name)
    column = Profile(name, kind, () if name in reader.sheet.unnamed else heading_words(name))
    if kind == "number":
        readings = reader.quantities.parsed(name, kind, cells).values
        first, last = np.fmax(*readings[cells.codes[[0, -1]]].T)
        # Only these can be ids, and counting a long column's values takes time.
        named = not column.heading or replace(column, whole=True, serial=True).called_id
        if named or last - first == len(cells) - 1 or (_ACRONYM_OR_ID.search(name) and cells.size > len(cells) / 2):
            return _with_numbers(column, np.fmax(*readings.T)[cells.codes])
    if kind not in ("category", "tags", "text"):
        return column
    texts = cells.sample.text_set - missing
    filled = len(cells)
    if gaps := cells.among(missing):
        filled -= cells.counts[np.fromiter(map(missing.__contains__, cells.texts), bool)].sum()
    column = replace(
        column,
        filled=int(filled),
        distinct=cells.different - len(gaps),
        words_per_cell=" ".join(texts).count(" ") / max(len(texts), 1) + 1,
        sentences=prose.are_sentences(texts),
        coded=2 * sum(bool(_CODED.fullmatch(text)) for text in texts) > len(texts),
        one_case=2 * sum(text.isupper() or text.islower() for text in texts) > len(texts),
        useless=None if name in reader.sheet.declared.kinds else reader.shape(name).useless,
    )
    if kind != "tags":
        return column
    uses: Counter[str] = Counter()
    for tags, rows in zip(reader.lists(name, kind)[0], cells.counts.tolist(), strict=True):
        for tag in set(tags):
            uses[tag] += rows
    recurring = sum(count for count in uses.values() if count > 1) / max(uses.total(), 1)
    return replace(column, distinct=len(uses), recurring=recurring)


def _with_numbers(column: Profile, rows: Array) -> Profile:
    values = rows[~np.isnan(rows)]
    if not len(values) or values.min() < 0 or (values != np.floor(values)).any():
        return column
    gaps, least, most = np.diff(np.sort(values)), values.min(), values.max()
    distinct = int(np.count_nonzero(gaps)) + 1
    differ, equally_long = distinct > 0.98 * len(values), least >= 1000 and len(f"{least:.0f}") == len(f"{most:.0f}")
    # Of numbers that are measured, about one in three times their usual gap would equal another.
    crowded = differ and distinct > 1 and gaps.min() < gaps.max() and len(values) > 10 * np.median(gaps) > 0
    return replace(
        column,
        filled=len(values),
        distinct=distinct,
        whole=True,
        counting=len(values) == len(rows) and values[0] <= 1 and bool((np.diff(values) == 1).all()),
        serial=bool(differ or equally_long or distinct > max(30, 0.9 * (most - least))),
        assigned=bool(crowded and len(values) >= 30 and not 1000 < least < most < 2200),
    )


def naming_column(profiles: list[Profile], rows: int, described: set[str]) -> str | None:
    """The column that plainly names the rows, if one does."""
    if len(profiles) < 2:
        return None
    others = [column.name for column in profiles if column.kind not in ("cross", None)]

    def claim(column: Profile) -> float:
        share, leads, among_crosses = column.distinct / rows, column is profiles[0], others == [column.name]
        if column.name in described and column.kind != "text":
            return 0
        is_prose = column.sentences or column.words_per_cell > 20 or column.is_remark
        if column.kind in ("category", "text") and (column.called_id or not is_prose):
            if column.called_id and (
                share >= 0.5 or among_crosses or (leads and column.heading in (("name",), ("id",)))
            ):
                return 5 if share > 0.9 else 2
            if share > 0.9 and (language := _language_of_name(column)):
                return 4.6 if language == "en" else 4.5
            if share > 0.5 and (not column.heading or (leads and among_crosses)):
                return 4
            if share >= 0.85 and (among_crosses or (leads and rows > 1)):
                return 4
            return int(share == 1 and rows >= 5 and column.words_per_cell <= 4)
        if column.whole and share > 0.9 and (column.called_id or (leads and not column.heading)):
            return 3
        return 3 if leads and column.counting and (rows >= 12 or among_crosses) else 0

    def reads_well(column: Profile) -> bool:
        is_meant = column.ends_in(_ID_WORD) or (column is profiles[0] and column.ends_in(_NAME_WORD))
        return is_meant or column.heading == ("name",) or not column.one_case

    best = max(profiles, key=lambda column: (claim(column), claim(column) == 5 and reads_well(column)))
    return best.name if claim(best) else None


def _language_of_name(column: Profile) -> str | None:
    """The `en` of `name.en`."""
    *_, noun, language = "", "", *column.heading
    return language if len(language) == 2 and _NAME_WORD.fullmatch(noun) else None


def translations(profiles: list[Profile], id_name: str | None) -> set[str]:
    """The columns of text that give a name again in another language."""
    names = [column for column in profiles if column.kind == "text" and _language_of_name(column)]
    first = min(names, key=lambda column: (column.name != id_name, column.heading[-1] != "en"), default=None)
    # No table has five columns of short phrases that all differ, unless they say the same.
    phrases = [each for each in profiles if 0 < 0.98 * each.filled < each.distinct and each.words_per_cell <= 5]
    phrases = [each for each in phrases if each.words_per_cell > 1 and not (each.coded or each.useless)]
    names += [column for column in phrases if column.kind == "text" and len(phrases) >= 5]
    return {column.name for column in names if column is not first}


def with_needed_slugs(profiles: list[Profile], id_name: str | None) -> list[Profile]:
    """Slugs repeat a title, so they are text only in a table that has none."""
    worded = [each for each in profiles if each.kind == "text" or (each.name == id_name and each.words_per_cell > 1)]
    if not worded or any(each.useless != SLUGS for each in worded):
        return profiles
    return [replace(each, useless=None) if each is worded[0] else each for each in profiles]


def with_nesting(reader: ColumnReader, column: Profile, profiles: list[Profile]) -> Profile:
    """A level of the table's own hierarchy is wanted, though it has many values and few rows for each."""
    if column.kind != "category" or not MOST_WORDS < column.distinct <= column.filled / 2:
        return column
    cells = reader.sheet.columns
    above = (
        cells[each.name] for each in profiles if each.kind == "category" and 2 < each.distinct < column.distinct / 2
    )
    varied = (other for other in above if other.counts.max() < 0.8 * len(other))
    return replace(column, nests=any(codes.share_settled(cells[column.name], other) > 0.98 for other in varied))


def reason_to_ignore(column: Profile) -> str | None:
    are_many = column.distinct > min(_FEW_CODES, 0.9 * column.filled)
    if column.kind == "number":
        if column.counting and column.filled >= 12:
            return "row numbers"
        return (
            "ids"
            if (column.called_id and are_many) or (column.assigned and _ACRONYM_OR_ID.search(column.name))
            else None
        )
    if column.kind == "text" and column.ends_in(_ID_WORD):
        return "ids"
    if column.useless or column.kind not in ("category", "tags"):
        return column.useless
    mostly_single = column.kind == "category" and column.distinct > column.filled / 2
    if column.is_remark and column.kind == "category" and (mostly_single or column.words_per_cell > 3):
        return "free text"
    if column.distinct < 2 or (column.recurring >= _RECURRING and not codes.is_class_heading(column.name)):
        return None
    if column.distinct > _FEW_CODES and codes.is_postcode_heading(column.name):
        return "postcodes"
    is_key = column.called_id and column.coded and not column.ends_in(_NAME_WORD)
    if is_key and column.distinct > _FEW_CODES and not codes.is_class_heading(column.name):
        return "ids"
    # Hundreds of words are categories if rows share them, and hundreds of codes are not.
    are_shared = (
        column.nests or column.recurring >= _RECURRING or column.distinct <= min(column.filled / 3, MOST_CONCEPTS)
    )
    if (column.distinct > MOST_WORDS and (column.coded or not are_shared)) or (mostly_single and column.distinct > 20):
        return f"{column.distinct:,} different values"
    unique = column.kind == "category" and column.distinct == column.filled
    return "names or ids" if unique and (column.called_id or column.filled >= 8 or column.words_per_cell > 5) else None
