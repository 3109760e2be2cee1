"""Lists of pairs: each row is an object and one of its attributes."""

import re

import numpy as np

from ontostore.errors import InputError, option
from ontostore.model.context import Context
from ontostore.model.objects import Objects
from ontostore.model.recipe import Recipe
from ontostore.model.sets import Array, Sets
from ontostore.read.layout.headless import PROPERTY_HEADINGS
from ontostore.read.layout.looks import value_looks
from ontostore.read.layout.rows import noted
from ontostore.read.names import ColumnFinder, heading_words
from ontostore.read.sheet import Cells, Sheet
from ontostore.read.types.crosses import are_crosses, marks_in
from ontostore.read.types.words import MISSING
from ontostore.text.formatting import counted, in_reading_order

_ATTRIBUTE_WORDS = {"attribute", "feature", "property", "trait", "tag", "keyword", "merkmal", "eigenschaft", "attribut"}
_NUMBERED_WORDS = {"id", "column", "order", "basket", "transaction", "invoice"}
_FEW_ROWS = 12  # In fewer, it may well be chance that no row repeats.


def is_headed_as_pairs(sheet: Sheet) -> bool:
    return [name.casefold().removesuffix("s") for name in sheet.columns] == ["object", "attribute"]


def may_be_pairs(sheet: Sheet, recipe: Recipe) -> bool:
    """Two columns, of which the first repeats, and neither has crosses or fractions."""
    ignored = set(map(ColumnFinder(sheet.columns).get, recipe.ignore))
    columns = [cells for name, cells in sheet.columns.items() if name not in ignored]
    if len(columns) != 2 or recipe.columns or columns[0].different == sheet.row_count:
        return False
    has_fractions = any(re.fullmatch(r"-?\d+[.,]\d+", text) for cells in columns for text in cells.sample.text_set)
    return not has_fractions and not any(are_crosses(marks_in(cells) - {""}) for cells in columns)


def checked_for_pairs(sheet: Sheet) -> Sheet:
    """Two columns of words, in rows that do not repeat, may be pairs. Ask if that is likely, and otherwise say so."""
    if len(sheet.columns) == 3 and [name.casefold() for name in sheet.columns][:2] == ["object", "attribute"]:
        raise InputError(
            f"{sheet.where} has a row for each value of an object. Pivot it, so that each attribute is a column, "
            f"or give {option('pairs', False)} if each row is an object of its own."
        )
    if len(sheet.columns) != 2 or sheet.row_count < 4 or sheet.declared.kinds:
        return sheet
    (left, first), (right, second) = sheet.columns.items()
    if left.casefold() in PROPERTY_HEADINGS or not (_holds_names(left, first) and _holds_names(right, second)):
        return sheet
    first, second = (Cells.of(cells.texts_at(cells.codes)) for cells in (first, second))  # each different text once
    pairs = len(np.unique(first.codes.astype(np.int64) << 32 | second.codes))
    many_repeat = len(first.texts) <= 0.8 * pairs
    if pairs < 0.9 * sheet.row_count or not 1 < len(first.texts) < pairs or not (many_repeat or _is_grouped(first)):
        return sheet
    both_repeat = many_repeat and 1 < len(second.texts) < pairs
    orderly = _is_grouped(first) or _is_grouped(second)
    if heading_words(right)[-1] in (*_ATTRIBUTE_WORDS, "column") or (both_repeat and (orderly or pairs >= _FEW_ROWS)):
        raise InputError(
            f"{sheet.where} may list pairs, such as the object {first.texts[0]!r} with the attribute "
            f"{second.texts[0]!r}. If so, give {option('pairs', True)}. "
            f"If each row is an object of its own, give {option('pairs', False)}."
        )
    note = f"Each row was read as an object. If {left!r} names objects and {right!r} their attributes, give"
    return noted(sheet, f"{note} {option('pairs', True)}.")


def _is_grouped(cells: Cells) -> bool:
    """Whether equal cells stand together."""
    return bool(np.count_nonzero(np.diff(cells.codes)) + 1 == len(cells.texts))


def _holds_names(heading: str, cells: Cells) -> bool:
    texts = cells.sample.text_set
    numbered = heading_words(heading)[-1] in _NUMBERED_WORDS and all(map(str.isdigit, texts)) and texts - {"0", "1"}
    return bool(numbered) or not value_looks(list(texts))


def pairs_context(sheet: Sheet, recipe: Recipe) -> Context:
    """The objects are in the first column, or in the recipe's `id`. A row without an attribute only names one."""
    find = ColumnFinder(sheet.columns)
    ignored = set(map(find.get, recipe.ignore))
    names = [name for name in sheet.columns if name not in ignored]
    if len(names) != 2:
        raise InputError(
            f"A list of pairs has two columns, and {sheet.where} has {counted(len(names), 'column')}. "
            f"Leave any others out with {option('ignore')}, or give {option('pairs', False)}."
        )
    if recipe.id and find[recipe.id] == names[1]:
        names.reverse()
    first, second = (sheet.columns[name] for name in names)
    if "" in first.text_set:
        way_out = f"If a blank repeats the cell above, give {option('fill_down', True)}."
        raise sheet.error(names[0], first.texts.index(""), f"names no object. {way_out}")
    objects = list(dict.fromkeys(first.texts[code] for code in dict.fromkeys(first.codes.tolist())))
    attributes = in_reading_order(
        second.text_set - {"", *(set(MISSING) - {"NA"} if recipe.missing is None else recipe.missing)}
    )
    owners, members = _positions(first, objects), _positions(second, attributes)
    pairs = np.unique((owners << 32 | members)[members >= 0])
    rows = Sets.from_pairs(pairs >> 32, pairs.astype(np.int32), len(objects))
    return Context(Objects.named(objects), attributes, rows, notes=sheet.notes)


def _positions(cells: Cells, names: list[str]) -> Array:
    position = {name: index for index, name in enumerate(names)}
    return np.array([position.get(text, -1) for text in cells.texts], np.int64)[cells.codes]
