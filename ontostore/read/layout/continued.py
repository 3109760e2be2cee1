"""One object over several rows, as a shop exports a product with its sizes and pictures."""

from dataclasses import replace

import numpy as np

from ontostore.errors import InputError, option, recipe_key
from ontostore.model.recipe import Recipe
from ontostore.model.table import SET_KINDS, Schema
from ontostore.read.layout.looks import value_looks
from ontostore.read.layout.rows import noted, with_only
from ontostore.read.names import ColumnFinder
from ontostore.read.sheet import LIST_MARK, Cells, Sheet
from ontostore.text.formatting import counted, listed

_ROWS_TO_JUDGE = 5000


def continuing_column(sheet: Sheet, id: str | None) -> str | None:
    """The first column, if the rows that repeat its cell leave blank what the row before them says of the object."""
    if len(sheet.columns) < 4:
        return None
    (key, first), *others = sheet.columns.items()
    keys = np.array(first.texts_at(first.codes[:_ROWS_TO_JUDGE]), object)
    repeats = np.append(False, (keys[1:] == keys[:-1]) & (keys[1:] != ""))
    later, opening = np.flatnonzero(repeats), np.flatnonzero(~repeats[: len(keys)])
    if len(later) < 2 or len(set(keys[opening])) < 0.9 * len(opening):
        return None
    blank_later = [(name, cells) for name, cells in others if cells.take(later).is_blank()]
    said = {name: cells.texts_at(cells.codes[opening]) for name, cells in blank_later}
    said = {name: texts for name, texts in said.items() if texts.count("") <= 0.1 * len(texts)}
    if len(said) < 2 or (id and not ColumnFinder([key, *said]).get(id)):  # The user may have named each row's own id.
        return None
    # Without a name of its own, what the first row describes may be a group, such as a patient with several visits.
    if len(said) > 2 and any(len(set(texts)) > 0.8 * len(texts) and not value_looks(texts) for texts in said.values()):
        return key
    raise InputError(
        f"{sheet.where}, {sheet.place(int(later[0]))}: the row repeats {keys[later[0]]!r}, and leaves "
        f"{listed(list(map(repr, said)), 3)} blank. If such rows are one object, give {option('merge_by', key)}. If "
        f"their blanks repeat the cell above, give {option('fill_down', True)}, and otherwise {option('merge_by', '')}."
    )


def merged_rows(sheet: Sheet, key: str, recipe: Recipe, stored: Schema | None) -> Sheet:
    """A row for each value of the key, which a blank repeats. Cells that differ become a list, where one may stand."""
    keys = sheet.columns[ColumnFinder(sheet.columns)[key]]
    owners, numbers = np.zeros(sheet.row_count, np.int64), dict[str, int]()
    for row, text in enumerate(keys.texts_at(keys.codes)):
        owners[row] = numbers.setdefault(text, len(numbers)) if text or not row else owners[row - 1]
    if len(numbers) == sheet.row_count:
        return sheet
    columns, cut, find = {}, [], ColumnFinder(stored.names if stored else ())
    for name, cells in sheet.columns.items():
        held: list[dict[str, float]] = [{} for _ in numbers]
        texts = cells.lined_texts(np.arange(cells.size))
        values = np.full(cells.size, np.nan) if cells.numbers is None else cells.numbers
        for owner, code in zip(owners.tolist(), cells.codes.tolist(), strict=True):
            if text := texts[code]:
                held[owner][text] = values[code]
        kind = stored.kinds.get(find.get(name) or "") if stored else recipe.column(name).type
        # As tags, a product's prices would no longer be amounts.
        takes_one = kind not in SET_KINDS if kind else bool(value_looks(cells.sample.texts))
        cut += [repr(name)] * (takes_one and any(len(each) > 1 for each in held))
        columns[name] = Cells.of([_one_cell(each, takes_one) for each in held])
    note = f"Merged {sheet.row_count:,} rows into {counted(len(numbers), 'object')} by {key!r}, with lists for words."
    if cut:
        note += f" Of {listed(cut)}, only an object's first value was kept."
        note += "" if stored else f" With {recipe_key('type', 'tags')}, it keeps them all."
    return replace(with_only(noted(sheet, note), np.unique(owners, return_index=True)[1]), columns=columns)


def _one_cell(values: dict[str, float], takes_one: bool) -> str | float:
    if len(values) > 1 and not takes_one:
        return "".join(LIST_MARK + text.removeprefix(LIST_MARK) for text in values)
    text, number = next(iter(values.items()), ("", np.nan))
    return text if np.isnan(number) else float(number)
