"""From a hierarchy that people made to a taxonomy."""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Unpack

import numpy as np
from msgspec import structs

from ontostore.advice.faults import fault_notes
from ontostore.api.cypher import fetched
from ontostore.api.ontology import Ontology
from ontostore.api.origin import origin_of
from ontostore.api.sources import FileOptions, RecipeSource, TableSource, read_for_crisp, recipe_with
from ontostore.errors import InputError, option
from ontostore.hierarchy.curated import Curated
from ontostore.kinds.taxonomy.made.assembling import imported
from ontostore.model.objects import Objects
from ontostore.model.publication import checked_scheme
from ontostore.model.recipe import Recipe, loosely
from ontostore.model.table import FILED, ColumnType, Schema, Table, column_of, level_of
from ontostore.model.vocabulary import Vocabulary
from ontostore.prepare import describe_columns
from ontostore.prepare.contexts import as_table
from ontostore.read import FORMATS, extension_of
from ontostore.read.cells import read_cells
from ontostore.read.filed import Filing
from ontostore.read.formats import VOCABULARY_EXTENSIONS
from ontostore.read.text import name_of
from ontostore.read.vocabulary.paths import PathTree, labels_in, listed_paths, read_paths
from ontostore.read.vocabulary.table import ConceptTable
from ontostore.text.formatting import listed
from ontostore.text.names import names_in

_DESCRIPTION = "source text"  # the column for what an RDF file says about its objects


def import_(
    source: TableSource,
    *,
    parent: str | None = None,
    levels: Iterable[str] = (),
    filed_in: str | None = None,
    id: str | None = None,
    label: str | None = None,
    ignore: Iterable[str] = (),
    recipe: RecipeSource = None,
    separator: str | None = None,
    as_: str | None = None,
    base_iri: str | None = None,
    **reading: Unpack[FileOptions],
) -> Ontology:
    """A hierarchy that people made, as a taxonomy in memory. Its `notes` say what is wrong with it.

    - `source` is a SKOS, OWL or RDFS file, a text file with a path on each line, or a table.
    - A table of concepts has a column that names each one's `parent`, or one for each of the `levels`. `id` and
      `label` name its columns of codes and of labels, if they are not found.
    - In a table of objects, `filed_in` is the column of their categories or paths. The other arguments are then
      those of `taxonomy`.
    - `separator` parts the levels of a path, in a text file or in `filed_in`.
    - `as_` is "skos" or "owl", for RDF that has both, and `base_iri` is what its relative IRIs start with.

    Saved under the name of an earlier release, it keeps the edits that were made there.

    >>> ontostore.import_("examples/garden.ttl").labels[:3]
    ['everything', 'Plants', 'Herbs']
    """
    levels = levels.split(",") if isinstance(levels, str) else list(levels)
    settled = recipe_with(recipe, reading, id=id, label=label, ignore=ignore)
    ways = [option(name) for name, given in (("parent", parent), ("levels", levels), ("filed_in", filed_in)) if given]
    if len(ways) > 1:
        raise InputError(f"{' and '.join(ways)} are different ways to read a table. Give one.")
    if as_ not in (None, "skos", "owl"):
        raise InputError(f"{option('as_')} is skos or owl, not {as_!r}.")
    source, format = fetched(source), reading.get("format")
    extension = (format or extension_of(source)).lstrip(".").lower() if isinstance(source, str | os.PathLike) else "csv"
    is_rdf = extension in VOCABULARY_EXTENSIONS and not settled.class_
    if is_rdf and ways:
        raise InputError(f"{ways[0]} is for a table, and this is RDF. Leave it out; `add` then gives the objects.")
    table, notes = _no_rows(), list[str]()
    if filed_in:
        own = (
            {filed_in: structs.replace(settled.column(filed_in), type="path", separator=separator)} if separator else {}
        )
        settled = structs.replace(settled, columns=settled.columns | own)
        rows, settled, notes = read_for_crisp(source, settled, format, Filing(filed_in, gives_concepts=True))
        vocabulary, table = _from_paths_of(as_table(rows))
        notes = [*describe_columns(table), *notes]
    elif is_rdf:
        vocabulary, table, notes = _from_rdf(
            source, extension, as_, checked_scheme({"base_iri": base_iri}).get("base_iri")
        )
    elif ways or extension in FORMATS:
        vocabulary, notes = _from_table(source, settled, format, parent, levels)
    else:
        vocabulary = Vocabulary.of("paths", read_paths(source, separator, settled.encoding))  # type: ignore[arg-type]
    model = imported(vocabulary, table, settled if filed_in else Recipe())
    return Ontology(model, origin_of("import", source, recipe), [*notes, *fault_notes(Curated(model))]).read_from(
        source
    )


def _no_rows() -> Table:
    return Table(Objects.given([]), (), Schema((), is_open=True))


def _from_rdf(path: Any, extension: str, form: str | None, base: str | None) -> tuple[Vocabulary, Table, list[str]]:
    from ontostore.read.vocabulary.rdf import RdfFile

    file = RdfFile(path, f".{extension}", form, base)
    vocabulary, texts = file.vocabulary(), file.descriptions()
    table = replace(_no_rows(), objects=Objects.given(list(file.objects)))
    if any(texts):
        column = column_of(_DESCRIPTION, "text", texts, np.arange(len(texts)))
        table = replace(table, columns=(column,), schema=Schema((ColumnType(_DESCRIPTION, "text"),), is_open=True))
    return vocabulary, table, list(file.notes())


def _from_table(
    source: Any, recipe: Recipe, format: str | None, parent: str | None, levels: list[str]
) -> tuple[Vocabulary, list[str]]:
    where = name_of(source) if isinstance(source, str | os.PathLike) else "The table"
    recipe = structs.replace(recipe, skip_remarks=recipe.skip_remarks or False)  # A top concept's row is nearly empty.
    named = list(filter(None, [parent, *levels, recipe.id])) if parent or levels else []
    cells = read_cells(source, named, recipe, format)
    unwanted = set(map(loosely, recipe.ignore))
    rows = [{name: cell for name, cell in row.items() if name not in unwanted} for row in cells.rows]
    headings = {name: own for name, own in cells.headings.items() if name not in unwanted}
    table = ConceptTable(cells._replace(rows=rows, headings=headings), where)
    if levels:
        concepts = table.by_levels(levels, recipe.id)
    elif parent or table.is_export:
        concepts = table.by_parents(parent or "parent ids", recipe.id, recipe.label)
    elif len(headings) == 1:
        ((name, first),) = headings.items()
        paths = [row[name] for row in rows]
        concepts = listed_paths(
            [first] * (">" in first or any(each.startswith(f"{first} >") for each in paths)) + paths, None
        )
    else:
        raise InputError(
            f"{where} is a table with the columns {listed(list(map(repr, headings.values())), 8)}. If its rows are "
            f"concepts, name their parents' column with {option('parent')}, or a column for each level with "
            f"{option('levels')}. If they are objects, name their categories' column with {option('filed_in')}."
        )
    if not concepts:
        raise InputError(f"{where} has no concept below the top.")
    return Vocabulary.of("table", concepts), table.notes


def _from_paths_of(table: Table) -> tuple[Vocabulary, Table]:
    assert table.filed
    tree, filed = PathTree(), table.filed
    alone = {cell for cells in filed.level_items for cell in cells if not set(cell) & set(";|")}
    lists = [[name for cell in cells for name in names_in(cell, alone.__contains__)] for cells in filed.level_items]
    levels = [level_of(tree.add(labels).id for labels in map(labels_in, names) if labels) for names in lists]
    if not tree.concepts:
        raise InputError(f"The column {table.schema.filed_in!r} is empty. Name another with {option('filed_in')}.")
    column = column_of(FILED, "tags", levels, filed.values)
    return Vocabulary.of("filed", list(tree.concepts.values())), replace(table, filed=column)
