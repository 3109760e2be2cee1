"""Turning the cells of a sheet into typed columns."""

from collections import Counter
from functools import cache, cached_property, partial

import numpy as np
from msgspec.structs import replace

from ontostore.errors import option
from ontostore.model.recipe import Recipe
from ontostore.model.table import Column, ColumnKind, Schema, Spelling, column_of, level_of
from ontostore.read.sheet import Sheet
from ontostore.read.types import codes, crosses, prose, words
from ontostore.read.types.quantities import Quantities
from ontostore.read.types.shapes import Shape, shape_of
from ontostore.read.types.spellings import commonest_spellings, known_spellings, still_written
from ontostore.text.formatting import in_reading_order
from ontostore.text.tokens import STEP, path_of, with_those_above

_NO_YES = ("no", "yes")


class _Gaps:
    """Which cells stand for no value. It does not know its reader, since a cycle would keep a long file in memory."""

    def __init__(self, sheet: Sheet, recipe: Recipe, stored: dict[str, Spelling] | None) -> None:
        self._sheet, self._recipe, self._stored = sheet, recipe, stored
        self._gaps_are_na = cache(partial(codes.writes_gaps_as_na, sheet))

    def words(self, name: str) -> frozenset[str]:
        usual = set(self._sheet.declared.missing or words.MISSING)
        return words.missing_words(self._recipe, name, usual - {"NA"} if self.na_is_code(name) else usual)

    def na_is_code(self, name: str) -> bool:
        if self._stored is None:
            return codes.na_is_code(name, self._sheet.columns[name], self._gaps_are_na)
        return self._stored.get(name, Spelling()).na_is_code


class ColumnReader:
    """Reads one sheet's columns, and gathers notes on what it had to decide."""

    def __init__(self, sheet: Sheet, recipe: Recipe, stored: Schema | None = None, is_whole: bool = False) -> None:
        """If the sheet `is_whole`, it takes the place of the stored rows, and may correct their spelling."""
        self._is_whole = is_whole
        self.sheet = sheet
        self.recipe = recipe
        self.notes = list(sheet.notes)
        spellings = stored.spellings if stored else None
        self._gaps = _Gaps(sheet, recipe, spellings)
        self.missing = cache(self._gaps.words)
        self.quantities = Quantities(sheet, recipe, self.missing, self.notes, spellings)
        self._label_kind = stored.label_kind if stored else "category"
        self._shapes: dict[str, Shape] = {}

    def shape(self, name: str) -> Shape:
        if name not in self._shapes:
            self._shapes[name] = shape_of(self.sheet.columns[name], self.missing(name))
        return self._shapes[name]

    def read(self, name: str, kind: ColumnKind, stored: Spelling | None = None) -> tuple[Column, Spelling]:
        """A column, and how it is written. For new rows, `stored` is how the stored ones were."""
        if kind == "number" or kind == "date":
            return self.quantities.read(name, kind, stored)
        if kind == "cross":
            return self._crosses(name, stored)
        return self._text(name) if kind == "text" else self._words(name, kind, stored)

    def _text(self, name: str) -> tuple[Column, Spelling]:
        cells, missing = self.sheet.columns[name], self.missing(name)
        texts = ["" if text in missing else prose.plain(" ".join(words.split_tags(text, ()))) for text in cells.texts]
        return column_of(name, "text", texts, cells.codes), Spelling()

    def label(
        self, name: str, stored: Spelling | None = None, kind: ColumnKind | None = None
    ) -> tuple[Column, Spelling]:
        """A category, tags or paths. Where a bare X stands against an empty cell, those are yes and no."""
        if (kind := kind or self._label_kind) in ("tags", "path"):
            return self._words(name, kind, stored)
        texts = crosses.marks_in(self.sheet.columns[name])
        if stored:
            crossed = stored.words == _NO_YES and (marks := texts - {"", *_NO_YES}) and crosses.are_crosses(marks)
        else:
            crossed = len(texts) == 2 and "" in texts and texts - {""} <= words.YES
        if crossed:
            return Column(name, "category", self._crosses(name, Spelling())[0].values, _NO_YES), Spelling(words=_NO_YES)
        return self._words(name, "category", stored)

    def lists(self, name: str, kind: ColumnKind, stored: Spelling | None = None) -> tuple[list[list[str]], Spelling]:
        """What each different cell lists, and by which marks."""
        cells, part, missing = self.sheet.columns[name], self.recipe.column(name), self.missing(name)
        marks = stored or (Shape() if kind == "category" else self.shape(name))
        usual = words.BRACKETS if not stored and marks.separator == words.BRACKETS else ">"
        step = (part.separator or marks.step or usual) if kind == "path" else None
        if step and not stored and step != marks.step:
            marks = shape_of(cells, missing, step)
        separator = (not step and part.separator) or marks.separator
        separators = [separator] if separator else [] if step else list(words.TAG_SEPARATORS)
        if stored:  # New rows may use any separator that no stored tag holds.
            held = "".join((*stored.words, *stored.entities, step or ""))
            separators += (mark for mark in words.TAG_SEPARATORS if mark not in held)
        texts = cells.lined_texts(np.arange(cells.size)) if separator == words.LINE_BREAK else cells.texts
        # A stored column that kept its entities, or had none, takes later cells as they stand.
        entities = stored.entities if stored else tuple(sorted(words.entities_in(" ".join(texts))))
        texts = list(map(words.unescaped, texts)) if entities else texts
        if kind == "category":
            return [[", ".join(words.split_tags(text, ()))] for text in texts], Spelling(entities=entities)
        if step == words.BRACKETS:
            texts, separators = [text if text in missing else STEP.join(words.levels_in(text)) for text in texts], []
        lists = [words.split_tags(text, separators) if text not in missing else [] for text in texts]
        if step:
            lists = [[path_of(path, step) for path in listed] for listed in lists]
        return lists, Spelling(entities=entities, separator=separator, step=None if step == ">" else step)

    def _words(self, name: str, kind: ColumnKind, stored: Spelling | None) -> tuple[Column, Spelling]:
        cells, part, missing = self.sheet.columns[name], self.recipe.column(name), self.missing(name)
        lists, spelling = self.lists(name, kind, stored)
        counts: Counter[str] = Counter()
        for listed, count in zip(lists, cells.counts.tolist(), strict=True):
            for word in listed:
                counts[word] += count
        respell = self._respelt_paths if kind == "path" else self._respelt
        respelt = respell(name, {word: counts[word] for word in counts if word not in missing}, stored)
        if part.order and stored is None:
            self._check_order(name, lists, {word for word in respelt if respelt[word] not in part.order})
        texts = [level_of(respelt[word] for word in listed if word in respelt) for listed in lists]
        levels = in_reading_order(set(texts) - {""})
        position = {level: code for code, level in enumerate(levels)}
        values = np.array([position.get(text, -1) for text in texts], np.int32).take(cells.codes)
        spelling = replace(
            spelling,
            words=tuple(in_reading_order(set((with_those_above if kind == "path" else list)(respelt.values())))),
            na_is_code="NA" not in missing and (self._gaps.na_is_code(name) or "NA" in levels),
            word_or_gap=len(levels) == 1 and bool((values < 0).any()),
        )
        if (
            "NA" in levels
            and not stored
            and self.recipe.missing is part.missing is None
            and self._gaps.na_is_code(name)
        ):
            self.notes.append(
                f"In column {name!r}, NA was read as a code. To make it a gap, give {option('missing', 'NA')}."
            )
        return Column(name, kind, values, tuple(levels)), spelling

    def _respelt(self, name: str, counts: dict[str, int], stored: Spelling | None) -> dict[str, str]:
        """How each word is to be spelt."""
        part = self.recipe.column(name)
        known = set(part.order or (stored.words if stored else ()))
        if self._is_whole and not part.order:
            known = still_written(known, counts)
        changes = {} if part.exact else known_spellings(set(counts), known, by_value=not codes.is_version_heading(name))
        others = {word: count for word, count in counts.items() if word not in changes and word not in known}
        if not part.exact and (merged := commonest_spellings(others)):
            rare, more = min(merged), f", and {len(merged) - 1:,} more like it" if len(merged) > 1 else ""
            self.notes.append(
                f"In column {name!r}, {rare!r} was read as {merged[rare]!r}{more}. "
                "A recipe keeps them apart with exact = true."
            )
            changes |= merged
        return {word: changes.get(word, word) for word in counts}

    def _respelt_paths(self, name: str, counts: dict[str, int], stored: Spelling | None) -> dict[str, str]:
        """Level by level, so that `garden > Pots` comes to lie below `Garden`."""
        names = {path: path.split(STEP) for path in counts}
        for depth in range(1, max(map(len, names.values()), default=0) + 1):
            starts = {path: STEP.join(own[:depth]) for path, own in names.items() if len(own) >= depth}
            uses: Counter[str] = Counter()
            for path, start in starts.items():
                uses[start] += counts[path]
            respelt = self._respelt(name, uses, stored)
            for path, start in starts.items():
                names[path][:depth] = respelt[start].split(STEP)
        return {path: STEP.join(own) for path, own in names.items()}

    def _check_order(self, name: str, lists: list[list[str]], strays: set[str]) -> None:
        for code, listed in enumerate(lists):
            if strays.intersection(listed):
                raise self.sheet.error(name, code, "is not in the column's order. Add it there in the recipe.")

    def _crosses(self, name: str, stored: Spelling | None) -> tuple[Column, Spelling]:
        spelling = stored or Spelling(
            marks=tuple(sorted(crosses.marks_in(self.sheet.columns[name], self.missing(name))))
        )
        if self._x_is_no and "" not in self.sheet.columns[name].text_set:
            spelling = replace(spelling, x_is_no=True)
        return crosses.read_crosses(self.sheet, name, self.missing(name), spelling, self.notes), spelling

    @cached_property
    def _x_is_no(self) -> bool:
        return any(map(crosses.sets_x_against_tick, self.sheet.columns.values()))
