"""From a context or a table to its concept lattice."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from ontostore.api.ontology import Ontology
from ontostore.api.origin import origin_of
from ontostore.compute.lattice import build_lattice
from ontostore.model.context import Context
from ontostore.model.lattice import Lattice
from ontostore.model.recipe import Recipe
from ontostore.model.scaling import Scaling
from ontostore.model.table import Table
from ontostore.model.version import SizeOptions
from ontostore.prepare import apply_scaling, describe_columns, fit_scaling
from ontostore.read import read_data, read_recipe


def build(
    source: Any,
    *,
    id: str | None = None,
    label: str | None = None,
    ignore: Iterable[str] = (),
    recipe: Any = None,
    encoding: str | None = None,
    format: str | None = None,
    algorithm: str = "auto",
    min_support: int | str | None = None,
    max_concepts: int | None = None,
    aoc: bool = False,
    threads: int | None = None,
) -> Ontology:
    """The concept lattice of a file, a pandas or polars frame, or a boolean array: in memory, covers included.

    The options are those of `ontostore build`. `recipe` is the path of a TOML file, or a mapping of the same shape.
    """
    settled = read_recipe(recipe, id=id, label=label, ignore=ignore, encoding=encoding)
    data = read_data(source, settled, format=format)
    scaling = fit_scaling(data, settled) if isinstance(data, Table) else None
    size = SizeOptions(min_support, max_concepts, aoc)
    lattice = lattice_of(data, scaling, settled, size, algorithm=algorithm, threads=threads)
    notes = [*describe_columns(data, scaling), *data.notes] if isinstance(data, Table) else []
    return Ontology(lattice, origin_of(source, size_options=size), notes)


def lattice_of(
    data: Context | Table,
    scaling: Scaling | None,
    recipe: Recipe,
    size: SizeOptions,
    *,
    algorithm: str = "auto",
    threads: int | None = None,
) -> Lattice:
    table = data if isinstance(data, Table) else None
    if isinstance(data, Table):
        assert scaling is not None
        data = apply_scaling(data, scaling)
    lattice = build_lattice(
        data,
        algorithm=algorithm,
        min_support=size.min_support,
        max_concepts=size.max_concepts,
        aoc=size.aoc,
        threads=threads,
        fit=table is not None and not table.is_context,
        labels=table.label.values if table and table.label else None,
    )
    return replace(lattice, recipe=recipe, table=table, scaling=scaling)
