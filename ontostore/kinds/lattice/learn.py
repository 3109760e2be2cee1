"""From a context or a table to its lattice."""

from collections.abc import Sequence
from dataclasses import replace

from msgspec import structs

from ontostore.conditions.phrasing import Wording
from ontostore.kinds.lattice.algorithms import build_lattice
from ontostore.kinds.lattice.model import Lattice
from ontostore.kinds.lattice.prediction import calibration_for
from ontostore.model.context import Context
from ontostore.model.labels import labels_in
from ontostore.model.recipe import Recipe
from ontostore.model.scaling import Scaling
from ontostore.model.sets import Array
from ontostore.model.table import Table
from ontostore.model.version import SizeOptions
from ontostore.prepare import apply_scaling, extend_scaling, fit_scaling
from ontostore.prepare.left_out import for_lattice


def lattice_of(
    data: Context | Table,
    recipe: Recipe,
    size: SizeOptions,
    scaling: Scaling | None = None,
    *,
    algorithm: str = "auto",
    threads: int | None = None,
) -> Lattice:
    """A table keeps the cuts of the `scaling`, if one is given."""
    table = None
    if isinstance(data, Table):
        scaling = extend_scaling(scaling, data, recipe) if scaling else fit_scaling(data, recipe)
        table, data = data, apply_scaling(data, scaling)
    lattice = build_lattice(
        data,
        algorithm=algorithm,
        min_support=size.min_support,
        max_concepts=size.max_concepts,
        aoc=size.aoc,
        threads=threads,
        fit=table is not None and not table.is_context,
        labels=labels_in(table.label).of_rows() if table and table.label else None,
    )
    lattice = replace(lattice, recipe=recipe, table=table, scaling=scaling if table else None)
    if not (table and (label := table.label)):
        return lattice
    names = tuple(Wording(recipe).label_values(label, [name]) for name in labels_in(label).names)
    return replace(lattice, value_names=names, calibration=calibration_for(lattice))


def refile(lattice: Lattice, data: Context | Table, came_from: Array, size: SizeOptions) -> Lattice:
    return lattice_of(for_lattice(data, lattice.recipe, lattice.schema.kinds), lattice.recipe, size, lattice.meanings)


def relearn(lattice: Lattice, data: Context | Table, kept: Sequence[int], size: SizeOptions) -> Lattice:
    """The cuts are found again, but for the columns that the kept concepts speak of."""
    attributes = lattice.meanings.attributes
    columns = {attributes[each].condition.column for concept in kept for each in lattice.order.intents[concept]}
    staying = tuple(each for each in attributes if each.condition.column in columns)
    data = for_lattice(data, lattice.recipe, lattice.schema.kinds)
    return lattice_of(data, lattice.recipe, size, Scaling(staying) if staying else None)


def merge(ours: Lattice, theirs: Lattice, data: Context | Table, size: SizeOptions) -> Lattice:
    if isinstance(data, Context) or not (ours.scaling and theirs.scaling):
        return lattice_of(data, Recipe(), size)
    recipe = structs.replace(ours.recipe, label=data.schema.label, columns=theirs.recipe.columns | ours.recipe.columns)
    # A column that both have keeps the first one's cuts.
    scaled = ours.scaling.by_column()
    added = tuple(each for each in theirs.scaling.attributes if each.condition.column not in scaled)
    return lattice_of(data, recipe, size, Scaling(ours.scaling.attributes + added))
