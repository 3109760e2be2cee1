"""Approximate ontologies from tables, spaces and crisp ontologies."""

from collections.abc import Iterable
from typing import get_args

from msgspec.structs import replace

from ontostore.api.approximate_building import build
from ontostore.api.approximate_sources import Source, SpaceSource, read_sources
from ontostore.api.ontology import Ontology
from ontostore.api.origin import origin_of
from ontostore.api.stored import StoredOntology
from ontostore.compute.approximate.matrices import MAX_CONCEPTS
from ontostore.errors import InputError, not_found
from ontostore.model.approximate import ApproximateOntology
from ontostore.model.knowledge import Method
from ontostore.model.lattice import Lattice
from ontostore.model.recipe import Recipe
from ontostore.model.space import Given
from ontostore.model.table import Table
from ontostore.prepare import describe_columns
from ontostore.read import read_recipe
from ontostore.read.recipe import RecipeSource


def approximate(
    source: Source | Ontology,
    *,
    id: str | None = None,
    label: str | None = None,
    ignore: Iterable[str] = (),
    recipe: RecipeSource = None,
    method: str | None = None,
    strict: bool = True,
    space: SpaceSource | None = None,
    max_concepts: int | None = None,
    encoding: str | None = None,
    format: str | None = None,
) -> Ontology:
    """The approximate ontology of a table, a space or a crisp ontology, in memory.

    The options are those of `ontostore approximate`. Besides a file, `source` may be a frame, a mapping shaped like a
    space file, a lattice, or a space or an ontology from `ontostore.rough`; `space` may be a frame or a space too.
    """
    crisp = source.model if isinstance(source, Ontology) else source
    ignore = (ignore,) if isinstance(ignore, str) else tuple(ignore)
    if isinstance(crisp, Lattice) and space is None:
        if id or label or ignore:
            raise InputError(
                "A stored lattice keeps the id, the label and the columns that it was built with. "
                "Leave those options out, or give the table as --space."
            )
        recipe = crisp.recipe if recipe is None else recipe
    settled = read_recipe(recipe, id=id, label=label, ignore=ignore, encoding=encoding)
    if max_concepts is not None:
        if not 4 <= max_concepts <= MAX_CONCEPTS:
            raise InputError(f"--max-concepts is from 4 to {MAX_CONCEPTS:,}, top and bottom included.")
        settled = replace(settled, similarity=replace(settled.similarity, max_concepts=max_concepts))
    if method is not None and method not in get_args(Method):
        raise not_found("method", method, get_args(Method))
    table, given = read_sources(crisp, space, settled, format)
    if table is None and (id or label or ignore):
        raise InputError("--id, --label and --ignore name columns, and only a table has those. Leave them out.")
    model = build(table, given, settled, _method(method, table, given, settled), strict)
    notes = [*describe_columns(table), *table.notes] if table else []
    based_on = (source.reference,) if isinstance(source, StoredOntology) else ()
    return Ontology(model, origin_of(source, command="approximate", based_on=based_on), notes)


def rebuild(model: ApproximateOntology, table: Table) -> ApproximateOntology:
    """The same recipe, method and strictness on other rows."""
    if model.table is None or model.method in ("sets", "pairs"):
        raise InputError(
            "This ontology was made from given neighbours or sets, which say nothing about new rows. "
            "Add the objects to its files, and run `ontostore approximate` again."
        )
    return build(table, None, model.recipe, model.method, model.strict, checked=False)


def _method(asked: str | None, table: Table | None, given: Given | None, recipe: Recipe) -> str:
    """The method that the options and the source call for. A setting that it would pass over is an error."""
    similarity = recipe.similarity
    if given and given.sets is not None:
        if asked not in (None, "neighbourhoods"):
            raise InputError(f"The `{asked}` method makes sets, and this source gives its own. Leave --method out.")
        method = "sets" if given.upper is None else "pairs"
    else:
        method = asked or similarity.method or ("clusters" if table else "neighbourhoods")
    if similarity.max_concepts and method != "clusters":
        raise InputError("Only the `clusters` method can be cut to a number of concepts. Leave max-concepts out.")
    if similarity.loosen and method != "components":
        raise InputError("The recipe's `loosen` belongs to the `components` method. Choose that, or take it out.")
    of_rows = (
        similarity.tolerance,
        similarity.agreement,
        similarity.nearest,
        similarity.loosen or None,
        similarity.weights or None,
    )
    if table is None and any(setting is not None for setting in of_rows):
        raise InputError(
            "The recipe's [similarity] says how to compare the rows of a table, and there is none here. "
            "Keep only `method` and `power` in it, or give a table as --space."
        )
    return method
