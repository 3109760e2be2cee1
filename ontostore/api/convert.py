"""Writing out what was read: the data as .cxt or CSV, and the way of reading it as a recipe."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from msgspec.structs import asdict

from ontostore.api.ontology import FilePath, Ontology
from ontostore.api.origin import spare_source
from ontostore.api.sources import TableSource
from ontostore.errors import InputError, option
from ontostore.files import replacing
from ontostore.hierarchy.capabilities import Closed, Stating
from ontostore.model.recipe import Recipe
from ontostore.model.table import Table, column_of
from ontostore.prepare import apply_scaling, describe_columns, fit_scaling
from ontostore.prepare.left_out import for_lattice, without_columns
from ontostore.prepare.recipe_text import recipe_text
from ontostore.read import FORMATS, extension_of, read_data
from ontostore.read.writers import context_as_csv, context_as_cxt, table_as_csv
from ontostore.text.names import distinct_names

__all__ = ["convert", "draft_recipe", "names_a_file", "stored_recipe"]


def convert(
    source: TableSource | Ontology,
    path: FilePath,
    recipe: Recipe,
    *,
    rows: bool = False,
    text: bool = False,
    format: str | None = None,
) -> list[str]:
    """Write an ontology's data, or that of anything that `build` reads, as a .cxt or as a cross table in CSV.

    With `rows`, the CSV holds a table's values instead of its crosses, but its columns of text only with `text`.
    It returns the lines that say how it was read.
    """
    extension = Path(path).suffix.lower()
    if extension not in ((".csv",) if rows else (".cxt", ".csv")):
        raise InputError(f"Cannot write {path}. Give a name that ends in .csv{'' if rows else ' or .cxt'}.")
    if text and not rows:
        raise InputError(f"Crosses have no place for text. Add {option('rows', True)}, or leave {option('text')} out.")
    spare_source(path, source)
    if not isinstance(source, Ontology):
        data = read_data(source, recipe, format=format)
    elif format or recipe != Recipe():
        raise InputError("An ontology's rows have already been read. Leave out the options for reading a file.")
    elif (stored := source.model.data) is None:
        raise InputError(f"{source.name} was not made from a table or a context. Use `ontostore export` for it.")
    else:
        model, recipe = source.model, source.model.recipe
        data = model.crosses if isinstance(model, Closed) and not rows else stored

    if rows and isinstance(data, Table):
        # The names are written in any case, so a column that holds them would be there twice.
        texts = [
            each.name for each in data.columns if each.kind == "text" and (each.name == data.schema.id or not text)
        ]
        data = without_columns(data, dict.fromkeys(texts, f"text, which {option('text', True)} writes"))
    else:
        data = for_lattice(data, recipe)
    notes = list(data.notes)
    if isinstance(data, Table):
        scaling = None if rows else fit_scaling(data, recipe)
        notes = [*describe_columns(data, scaling, stored=False), *notes]
        data = apply_scaling(data, scaling) if scaling else data
    if isinstance(data, Table):
        pieces = table_as_csv(_with_filings(data, source) if isinstance(source, Ontology) else data)
    else:
        pieces = context_as_cxt(data) if extension == ".cxt" else context_as_csv(data)
    if isinstance(source, Ontology):
        source.write(path, map(str.encode, pieces))
    else:
        with replacing(path) as stream:
            stream.writelines(map(str.encode, pieces))
    return notes


def _with_filings(table: Table, ontology: Ontology) -> Table:
    """With a last column of the paths of the concepts that the rows are filed in, by a column or by hand."""
    model, curated = ontology.model, ontology.curated
    if not (isinstance(model, Stating) and len(model.filings.members)):
        return table
    paths = {concept: curated.path_to(concept) for concept in set(model.filings.members.tolist())}
    cells = ["; ".join(map(paths.__getitem__, own)) for own in model.filings.lists()]
    name = table.schema.filed_in or distinct_names(["concepts"], table.schema.names)[0]
    others = tuple(column for column in table.columns if column.name != name)
    return replace(table, columns=(*others, column_of(name, "category", cells, np.arange(len(cells)))))


def stored_recipe(ontology: Ontology) -> str:
    """The recipe that an ontology was made by, with the types and cuts that were found, as commented TOML."""
    model, size = ontology.model, ontology.origin.size_options
    if model.table is None:
        raise InputError(f"{ontology.name} was not made from a table, so it has no recipe.")
    options = [option(name, value) for name, value in asdict(size).items() if value not in (None, False)]
    remark = f"# It was also built with {' '.join(options)}, which a recipe cannot hold.\n" if options else ""
    # Only a lattice's attributes are the cuts of its columns.
    return remark + recipe_text(model.table, model.meanings if isinstance(model, Closed) else None, model.recipe)


def draft_recipe(source: TableSource, recipe: Recipe, format: str | None) -> str:
    """How `build` would read and scale a table, as commented TOML."""
    table = read_data(source, recipe, format=format)
    if not isinstance(table, Table):
        raise InputError("A context has only crosses, so there is nothing for a recipe to say. Build it as it is.")
    return recipe_text(table, fit_scaling(table, recipe), recipe)


def names_a_file(word: str) -> bool:
    """Whether a word on the command line means a file, be it missing, rather than a stored ontology."""
    path = Path(word)
    return word == "-" or path.is_file() or path.name != word or extension_of(word) in FORMATS
