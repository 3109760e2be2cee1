"""The approximate ontology as a kind of ontology."""

from collections.abc import Sequence

from ontostore.errors import InputError
from ontostore.files import query_beside
from ontostore.hierarchy.curated import Curated
from ontostore.kind import Kind
from ontostore.kinds.approximate import stored
from ontostore.kinds.approximate.classify import ApproximateClassifier
from ontostore.kinds.approximate.lookup import lookup
from ontostore.kinds.approximate.model import ApproximateOntology
from ontostore.model.context import Context
from ontostore.model.sets import Array
from ontostore.model.table import Table
from ontostore.model.version import SizeOptions


def _table_for(model: ApproximateOntology, data: Context | Table) -> Table:
    if isinstance(data, Context) or model.method in ("sets", "pairs"):
        raise InputError(
            "This ontology was made from a crisp ontology, or from given neighbours or sets, which say nothing about "
            "other rows. Change the rows there, and run `ontostore approximate` again."
        )
    return data


def _refile(
    model: ApproximateOntology, data: Context | Table, came_from: Array, size: SizeOptions
) -> ApproximateOntology:
    from ontostore.kinds.approximate.changed_rows import refiled  # It loads scipy, which no question needs.

    return refiled(model, _table_for(model, data), came_from)


def _relearn(
    model: ApproximateOntology, data: Context | Table, kept: Sequence[int], size: SizeOptions
) -> ApproximateOntology:
    from ontostore.kinds.approximate.learn import build

    sets, values = model.made_from(kept)
    table = _table_for(model, data)
    return build(table, None, model.recipe, model.method, model.strict, checked=False, lasting=sets, kept_values=values)


def _merge(
    first: Curated[ApproximateOntology], second: Curated[ApproximateOntology], data: Context | Table, size: SizeOptions
) -> ApproximateOntology:
    from ontostore.kinds.approximate.merging import merged

    ours, theirs = first.model, second.model
    if odd := sorted({column.name for column in set(ours.schema.columns) ^ set(theirs.schema.columns)}):
        raise InputError(f"their columns differ in name or type ({', '.join(odd)}). Build both with one recipe.")
    if _settings(ours) != _settings(theirs):
        raise InputError("their recipes, methods or strictness differ. Build both with one recipe.")
    return merged(first, second, _table_for(ours, data))


def _settings(model: ApproximateOntology) -> object:
    """All that shapes it. How its file was spelt does not."""
    recipe = model.recipe
    return model.method, model.strict, recipe.label, recipe.columns, recipe.similarity, recipe.knowledge


KIND = Kind(
    ApproximateOntology,
    ApproximateClassifier,
    refile=_refile,
    relearn=_relearn,
    merge=_merge,
    graph=stored.graph,
    pack=stored.pack,
    unpack=stored.unpack,
    shapes=stored.shapes,
    order_flaws=stored.order_flaws,
    lookup=lookup,
    printed_query=query_beside(__file__, "printed"),
)
