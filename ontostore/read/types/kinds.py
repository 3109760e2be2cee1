"""What kind of values a column holds, when the recipe does not say."""

import re

from ontostore.errors import recipe_key
from ontostore.model.recipe import ColumnRecipe
from ontostore.model.table import ColumnKind
from ontostore.read.sheet import Cells
from ontostore.read.types import codes, crosses
from ontostore.read.types.columns import ColumnReader
from ontostore.read.types.quantities import Quantity
from ontostore.read.types.words import YES

_DATE_HEADING = re.compile(r"(?i)(?:^|[^a-z])(?<!to.)(?:date|datum|fecha)(?:$|[^a-z])")


def stated_kind(part: ColumnRecipe) -> ColumnKind | None:
    if part.type:
        return part.type
    if isinstance(part.cuts, tuple) and part.cuts:
        return "date" if isinstance(part.cuts[0], str) else "number"
    if part.order:
        return "category"
    if part.separator:
        return "tags"
    return "date" if part.dates else "number" if part.decimal else None


def is_measured(part: ColumnRecipe) -> bool:
    return bool(part.cuts or part.bins or part.range or part.scale not in (None, "nominal"))


def guess_kind(reader: ColumnReader, name: str) -> ColumnKind | None:
    """None for a column without values."""
    cells, part = reader.sheet.columns[name], reader.recipe.column(name)
    measured = is_measured(part)
    missing = reader.missing(name)
    declared = reader.sheet.declared.kinds.get(name)
    if cells.sample.text_set <= missing and cells.text_set <= missing:
        return None
    if declared in ("number", "date") and _holds(reader, name, declared):
        return declared
    if not measured and _are_crosses(name, cells, missing):
        return "cross"
    if declared in ("category", "tags") and not measured:
        return declared
    # Only a heading can tell 45322 or 20240131 from a number.
    called_date = _DATE_HEADING.search(name) and _tally(reader, name, "date", cells.sample)[1] == 0
    if called_date and _holds(reader, name, "date"):
        return "date"
    numbers, others = _tally(reader, name, "number", cells.sample)
    if not measured and _are_number_lists(reader, name):
        return "tags"
    if numbers >= others and _holds(reader, name, "number"):
        return "category" if not measured and codes.are_digit_codes(cells, missing) else "number"
    dates, not_dates = _tally(reader, name, "date", cells.sample)
    if numbers <= others and dates >= not_dates and _holds(reader, name, "date"):
        return "date"
    return reader.shape(name).kind


def _are_crosses(name: str, cells: Cells, missing: frozenset[str]) -> bool:
    marks = crosses.marks_in(cells, missing)
    if not marks or (
        codes.is_place_heading(name) and marks <= {"no", "si"} and cells.text_set - missing <= {"NO", "SI"}
    ):
        return False
    with_blanks = marks | (cells.text_set & {""})
    return crosses.are_crosses(marks) or crosses.is_checkbox(name, with_blanks) or crosses.are_crosses_with_slips(marks)


def _are_number_lists(reader: ColumnReader, name: str) -> bool:
    """Beside 12 and 47, the cell 12,47 may list both. A cell of three settles that, and otherwise the user must."""
    cells = reader.sheet.columns[name]
    if not _may_list_numbers(cells.sample.text_set - reader.missing(name)):
        return False
    if len(reader.quantities.parsed(name, "number", cells).strays):
        return True
    if codes.is_class_heading(name) or any(re.match(r"0\d\d", text) for text in cells.sample.text_set):
        return True
    samples = ((other, its.sample) for other, its in reader.sheet.columns.items())
    others = (
        reader.quantities.parsed(other, "number", its) for other, its in samples if not _may_list_numbers(its.text_set)
    )
    if reader.recipe.decimal or any(parsed.ways == {1} for parsed in others):
        return False
    code = next(code for code, text in enumerate(cells.texts) if "," in text)
    ways = f"{recipe_key('type', 'tags', is_last=False)} or {recipe_key('type', 'number')}"
    raise reader.sheet.error(name, code, f"may be a list or one number. Give the column {ways}.")


def _may_list_numbers(texts: set[str]) -> bool:
    lists = [text.replace(", ", ",").split(",") for text in texts if "," in text]
    if len(lists) < 2 or not all(re.fullmatch(r"[1-9]\d*|0|0\d\d", part) for parts in lists for part in parts):
        return False
    later, first = {part for parts in lists for part in parts[1:]}, texts | {parts[0] for parts in lists}
    distinct = all(len(set(parts)) == len(parts) for parts in lists)
    return distinct and len(later) > 1 and 2 * len(later & first) > len(later)


def in_company(reader: ColumnReader, kinds: dict[str, ColumnKind | None]) -> dict[str, ColumnKind | None]:
    """The kinds, with the columns that never vary settled by the others."""
    guessed = [name for name in kinds if not stated_kind(reader.recipe.column(name))]
    marks = {
        name: crosses.marks_in(reader.sheet.columns[name], reader.missing(name))
        for name in guessed
        if kinds[name] in ("cross", "category")
    }
    if any("yes" in said for said in marks.values()):  # Where yes is English, SI is no yes.
        kinds = kinds | {name: "category" for name in marks if reader.sheet.columns[name].text_set == {"SI", "NO"}}
    # Some surveys tick each box with its own number.
    boxes = [name for name in guessed if kinds[name] == "number" and _is_number_or_blank(reader, name)]
    kinds = kinds | dict.fromkeys(boxes if len(boxes) > 1 else (), "category")
    letters = {name for name in marks if crosses.is_lone_letter(marks[name])}
    if "cross" in kinds.values() and all(kinds[name] in ("cross", None) for name in kinds.keys() - letters):
        return kinds | dict.fromkeys(letters, "cross")
    if "number" not in kinds.values():
        return kinds
    constant = [name for name in marks if marks[name] in ({"0"}, {"1"}, {"0.0"}, {"1.0"})]
    ticked = {name for name in constant if marks[name] <= YES and "" in reader.sheet.columns[name].text_set}
    return kinds | {name: "category" if codes.is_class_heading(name) else "number" for name in set(constant) - ticked}


def _is_number_or_blank(reader: ColumnReader, name: str) -> bool:
    cells = reader.sheet.columns[name]
    if cells.size != 2 or name in reader.sheet.declared.kinds or is_measured(reader.recipe.column(name)):
        return False
    return min(cells.texts) == "" and max(cells.texts).isdigit() and len(max(cells.texts)) <= 2


def _tally(reader: ColumnReader, name: str, kind: Quantity, cells: Cells) -> tuple[int, int]:
    """How many rows hold a value of that kind, and how many something else."""
    parsed = reader.quantities.parsed(name, kind, cells)
    return int(cells.counts[parsed.read].sum()), int(cells.counts[parsed.strays].sum())


def _holds(reader: ColumnReader, name: str, kind: Quantity) -> bool:
    """Whether a column is one of numbers or dates. A few strays among many are mistakes, which reading will name."""
    cells = reader.sheet.columns[name]
    parsed = reader.quantities.parsed(name, kind, cells)
    if not len(parsed.strays) and not len(parsed.bounds):
        return bool(parsed.read.any())
    good, bad = _tally(reader, name, kind, cells)
    different = int(parsed.read.sum())
    if len(parsed.bounds) and (different < len(parsed.bounds) + 3 or different <= min(6, good / 2)):
        return False  # 1, 2, 3 and >3 are categories.
    if not good or not bad:
        return good > 0
    # 2, 3, 4 and "more" are categories.
    varied = kind == "date" or different > 12 or different > 0.7 * good > 2 or (parsed.values % 1 > 0).any()
    return bool(good >= 4 * bad and varied and len(set(cells.texts_at(parsed.strays))) <= max(3, different // 20))
