"""How new rows differ from the stored ones: by what they lack, by new values, and by values far outside."""

from collections.abc import Iterable
from functools import reduce

import numpy as np

from ontostore.classify.texts import Texts
from ontostore.model.sets import Array
from ontostore.model.table import Column, Table
from ontostore.text.formatting import date_text

_FAR = 0.5  # of the stored range, beyond either end


class Gaps:
    """`names` are the columns that an answer misses. A kind may know of further `unseen` values, by column."""

    def __init__(
        self, rows: Table, stored: Table | None, names: Iterable[str], unseen: dict[str, Texts] | None = None
    ) -> None:
        count, earlier = len(rows.objects), {column.name: column for column in stored.columns} if stored else {}
        pairs = [(column, earlier[column.name]) for column in rows.columns if column.name in earlier]
        # Nearly every new text has some new word, so that says nothing.
        found = {new.name: _new_words(new, old) for new, old in pairs if new.words} | (unseen or {})
        self._unseen = {new.name: found[new.name] for new, _ in pairs if new.name in found}
        self.has_unseen: Array = reduce(np.logical_or, (each.filled for each in found.values()), np.zeros(count, bool))

        given = {column.name: column.missing for column in rows.columns}
        self._missing = {name: given.get(name, np.broadcast_to(True, count)) for name in names}

        clauses = (_far_outside(new, old) for new, old in pairs if old.kind in ("number", "date"))
        far = reduce(lambda first, second: first.followed_by(second, "; its "), clauses, Texts.blank(count))
        self.far = Texts(far.codes, [text and f"Its {text}." for text in far.texts])

    @property
    def is_partial(self) -> Array:
        return reduce(np.logical_or, self._missing.values(), np.zeros(len(self.has_unseen), bool))

    def left_out(self, row: int) -> list[str]:
        return [name for name, missing in self._missing.items() if missing[row]]

    def unseen(self, row: int) -> dict[str, str]:
        values = self._unseen.items() if self.has_unseen[row] else ()
        return {name: texts[row] for name, texts in values if texts[row]}


def _new_words(column: Column, stored: Column) -> Texts:
    known = set(stored.words)

    def new(row: int) -> str:
        return ", ".join(word for word in column.level_items[column.values[row]] if word not in known)

    strange = [not known.issuperset(words) for words in column.level_items]
    return Texts.where(np.array([*strange, False])[column.values], new, column.values)


def _far_outside(column: Column, stored: Column) -> Texts:
    (low, high), values = stored.span, column.values
    text, margin = date_text if stored.kind == "date" else "{:.10g}".format, _FAR * (high - low)
    return Texts.where(
        (low < high) & ((values < low - margin) | (values > high + margin)),
        lambda row: f"{column.name} is {text(values[row])}, far outside the stored {text(low)} to {text(high)}",
        values,
    )
