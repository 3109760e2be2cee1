"""From the rows of a sheet to a row for each object."""

from typing import Any

from ontostore.model.recipe import Recipe
from ontostore.model.table import Schema
from ontostore.read.layout.continued import continuing_column, merged_rows
from ontostore.read.layout.ditto import checked_for_dittos, filled_down
from ontostore.read.layout.remarks import without_remarks
from ontostore.read.layout.rows import Page
from ontostore.read.names import ColumnFinder
from ontostore.read.sheet import Sheet


def one_row_each(sheet: Sheet, recipe: Recipe, stored: Schema | None) -> tuple[Sheet, dict[str, Any]]:
    """Also the keys of a recipe that the cells have settled. Nothing is guessed for a later file."""
    settled, key, is_first = {}, recipe.merge_by, stored is None
    if isinstance(sheet, Page):
        sheet = without_remarks(sheet, recipe.skip_remarks, is_first and not recipe.pairs)
        settled = dict(sheet.settled)
        is_open = is_first and key is None and recipe.fill_down is None and not recipe.pairs
        if is_open and (key := continuing_column(sheet, recipe.id)):
            settled["merge_by"] = key
    if is_first and recipe.fill_down is recipe.id is None and not (key or sheet.of_objects):
        sheet = checked_for_dittos(sheet)
    sheet = filled_down(sheet) if recipe.fill_down else sheet
    if key and (is_first or ColumnFinder(sheet.columns).get(key)):
        sheet = merged_rows(sheet, key, recipe, stored)
    return sheet, settled
