"""Reading rows to store, of which a column may say where they are filed."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from ontostore.api.sources import FileOptions, RecipeSource, read_for_crisp, read_later, recipe_with
from ontostore.api.stored import Rows, StoredOntology
from ontostore.errors import InputError, option
from ontostore.evolve.filed_cells import with_filed_ids
from ontostore.evolve.plan import reshaping_of
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Editable
from ontostore.model.context import Context
from ontostore.model.recipe import Recipe
from ontostore.model.table import Table
from ontostore.prepare import describe_columns
from ontostore.prepare.contexts import as_table
from ontostore.read import Purpose
from ontostore.read.filed import Filing
from ontostore.read.names import ColumnFinder
from ontostore.text.names import clean_name


class Incoming(NamedTuple):
    rows: Context | Table
    recipe: Recipe | None = None  # if they are a vocabulary's first rows

    def for_(self, base: StoredOntology) -> tuple[Hierarchy, Context | Table]:
        """The base's model, made ready for the rows, and the rows with the ids of their concepts."""
        if not isinstance(self.rows, Table) or self.rows is base.model.data:
            return base.model, self.rows
        model, rows = with_filed_ids(base.curated, self.rows)
        return model.ignoring(self.recipe, ()) if self.recipe and isinstance(model, Editable) else model, rows


def incoming(
    base: StoredOntology,
    source: Rows,
    purpose: Purpose,
    reading: FileOptions,
    filed_in: str | None,
    id: str | None = None,
    ignore: Iterable[str] | None = None,
    recipe: RecipeSource = None,
) -> Incoming:
    schema = base.schema
    if schema.is_open and not isinstance(source, Context | Table):
        is_same_file = isinstance(source, str | os.PathLike) and Path(source).name == base.origin.file
        if is_same_file and base.origin.command == "import" and not filed_in:
            raise InputError(
                f"{source} has the concepts of {base.name}, and no objects for it. To take in a later release, "
                f"`import` it with {option('name', base.name)}."
            )
        settled = recipe_with(recipe, reading, id=id, ignore=ignore or ())
        first, settled, notes = read_for_crisp(source, settled, reading.get("format"), Filing(filed_in or ""))  # type: ignore[arg-type]
        return Incoming(replace(as_table(first), notes=(*describe_columns(as_table(first)), *notes)), settled)
    for name in (name for name, given in (("id", id), ("ignore", ignore), ("recipe", recipe)) if given):
        raise InputError(f"{base.reference} has rows, and later ones are read as those were. Leave {option(name)} out.")
    if filed_in is None or isinstance(source, Context | Table):
        return Incoming(base.read(source, purpose=purpose, **reading))
    reshaping_of(base.curated)
    if (name := ColumnFinder(schema.names).get(filed_in) or clean_name(filed_in)) != schema.filed_in:
        ignored = tuple(each for each in (*schema.ignored, schema.filed_in) if each and each != name)
        schema = structs.replace(schema, filed_in=name, filed_kind=None, ignored=ignored)
    rows = read_later(source, schema, base.model.recipe, purpose, reading)
    if not (isinstance(rows, Table) and rows.filed):
        raise InputError(f"The rows have no column {name!r}. Name the one with their concepts in {option('filed_in')}.")
    return Incoming(rows)
