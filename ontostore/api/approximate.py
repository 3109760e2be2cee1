"""Approximate ontologies from tables, spaces and crisp ontologies."""

from collections.abc import Iterable
from typing import Any, get_args

from msgspec.structs import replace

from ontostore.api.approximate_building import build
from ontostore.api.approximate_sources import read_sources
from ontostore.errors import InputError, not_found
from ontostore.model.approximate import ApproximateOntology
from ontostore.model.knowledge import Method
from ontostore.model.lattice import Lattice
from ontostore.model.recipe import Recipe
from ontostore.model.space import Given
from ontostore.model.table import Table
from ontostore.read import read_recipe


def approximate_model(
    source: Any,
    *,
    id: str | None = None,
    label: str | None = None,
    ignore: Iterable[str] = (),
    recipe: Any = None,
    method: str | None = None,
    strict: bool = True,
    space: Any = None,
    max_concepts: int | None = None,
    encoding: str | None = None,
) -> ApproximateOntology:
    own_rows = isinstance(source, Lattice) and space is None
    if own_rows and (id or label or ignore):
        raise InputError(
            "A stored lattice keeps the id, the label and the columns that it was built with. "
            "Leave those options out, or give the table as --space."
        )
    options = read_recipe(
        source.recipe if own_rows and recipe is None else recipe, id=id, label=label, ignore=ignore, encoding=encoding
    )
    if max_concepts is not None:
        if not 4 <= max_concepts <= 10_000:
            raise InputError(f"--max-concepts is from 4 to 10,000, top and bottom included, not {max_concepts}.")
        options = replace(options, similarity=replace(options.similarity, max_concepts=max_concepts))
    table, given = read_sources(source, space, options)
    if table is None and (id or label or ignore):
        raise InputError("--id, --label and --ignore name columns, and only a table has those. Leave them out.")
    return build(table, given, options, _method(method, table, given, options), strict)


def rebuild(model: ApproximateOntology, table: Table) -> ApproximateOntology:
    """The same recipe, method and strictness on other rows."""
    if model.table is None or model.method in ("sets", "pairs"):
        raise InputError(
            "This ontology was made from given neighbours or sets, which say nothing about new rows. "
            "Add the objects to its files, and run `ontostore approximate` again."
        )
    return build(table, None, model.recipe, model.method, model.strict, checked=False)


def _method(asked: str | None, table: Table | None, given: Given | None, recipe: Recipe) -> str:
    if asked is not None and asked not in get_args(Method):
        raise not_found("method", asked, get_args(Method))
    similarity = recipe.similarity
    if given and given.sets is not None:
        if asked not in (None, "neighbourhoods"):
            raise InputError(f"The `{asked}` method makes sets, and this source gives its own. Leave --method out.")
        method = "sets" if given.upper is None else "pairs"
    else:
        method = asked or similarity.method or ("clusters" if table else "neighbourhoods")
    if similarity.max_concepts and method != "clusters":
        raise InputError("Only the `clusters` method can be cut to a number of concepts. Leave max-concepts out.")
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
