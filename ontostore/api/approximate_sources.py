"""Every way into an approximate ontology, brought to two things: a table of rows, and what is given outright."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from ontostore.compute.approximate.framework.ontology import Ontology as RoughOntology
from ontostore.compute.approximate.framework.spaces import ApproximationSpace
from ontostore.compute.approximate.matrices import MAX_CONCEPTS, MAX_MEMBERSHIPS
from ontostore.errors import InputError, TooLargeError, not_found
from ontostore.model.approximate import ApproximateOntology
from ontostore.model.context import Context
from ontostore.model.lattice import Lattice
from ontostore.model.recipe import Recipe
from ontostore.model.sets import Array, Sets, offsets_of
from ontostore.model.space import Given
from ontostore.model.table import Column, ColumnType, Schema, Table
from ontostore.prepare.similarity.features import check_cells
from ontostore.read import read_data
from ontostore.read.space import read_space

RDF_SUFFIXES = (".ttl", ".owl", ".rdf", ".nt", ".jsonld")


class Frame(Protocol):
    """Of pandas or polars."""

    @property
    def columns(self) -> object: ...


SpaceSource = str | os.PathLike[str] | Mapping[str, Any] | Frame | Array | Table | Context | ApproximationSpace
Source = SpaceSource | RoughOntology | Lattice | ApproximateOntology


def read_sources(
    source: Source, space: SpaceSource | None, recipe: Recipe, format: str | None
) -> tuple[Table | None, Given | None]:
    """Where both are returned, they have the same objects."""
    first = _read(source, recipe, format)
    if not first.objects:
        raise InputError("There are no objects to approximate. Give a source that has some.")
    if space is None and isinstance(source, Lattice):
        space = source.table or source.context
    if space is None:
        return (first, None) if isinstance(first, Table) else (None, first)
    if isinstance(first, Table) or first.sets is None:
        raise InputError(
            "--space gives a crisp ontology its similarity, and this source is a table or a space itself. "
            "Leave --space out, or approximate an OWL or SKOS file, a file of sets, or a stored lattice."
        )
    second = _read(space, recipe, None)
    if isinstance(second, Table):
        return second, _over(first, second.objects, None)
    if second.neighbours is None:
        raise InputError('The space has no "neighbours". Give --space a table, or a JSON file that lists them.')
    return None, _over(first, second.objects, second.neighbours)


def _read(source: Source, recipe: Recipe, format: str | None) -> Table | Given:
    if isinstance(source, Table):
        return source
    if isinstance(source, ApproximationSpace):
        return replace(RoughOntology(source).given(), names=(), sets=None, upper=None)
    if isinstance(source, RoughOntology):
        return source.given()
    if isinstance(source, Lattice):
        return _extents(source)
    if isinstance(source, ApproximateOntology):
        raise InputError("That ontology is approximate already. Give a lattice, or the file that it was made from.")
    if isinstance(source, Mapping):
        return read_space(source)
    if isinstance(source, str | os.PathLike):
        suffix = f".{format.lstrip('.')}".lower() if format else Path(source).suffix.lower()
        if suffix == ".json":
            return read_space(source)
        if suffix in RDF_SUFFIXES:
            from ontostore.read.rdf import read_rdf

            return read_rdf(source, suffix)
    data = source if isinstance(source, Context) else read_data(source, recipe, format=format)
    return _table_of(data) if isinstance(data, Context) else data


def _table_of(context: Context) -> Table:
    """A context as a table of crosses."""
    check_cells(len(context.objects), len(context.attributes))
    crosses = context.columns.to_dense(len(context.objects)).astype(np.int32)
    columns = tuple(Column(name, "cross", values) for name, values in zip(context.attributes, crosses, strict=True))
    schema = Schema(tuple(ColumnType(name, "cross") for name in context.attributes))
    return Table(context.objects, columns, schema, numbered=context.numbered)


def _extents(lattice: Lattice) -> Given:
    sizes = lattice.order.sizes
    if len(sizes) > MAX_CONCEPTS or sizes.sum(dtype=np.int64) > MAX_MEMBERSHIPS:
        raise TooLargeError(
            f"The lattice has {len(sizes):,} concepts with {sizes.sum(dtype=np.int64):,} memberships, and at most "
            f"{MAX_CONCEPTS:,} with {MAX_MEMBERSHIPS:,} can be approximated. Build it with a higher --min-support."
        )
    members = np.concatenate([lattice.extent(concept) for concept in range(len(sizes))]).astype(np.int32)
    return Given(lattice.objects, None, lattice.labels, Sets(offsets_of(sizes), members))


def _over(given: Given, objects: Sequence[str], neighbours: Sets | None) -> Given:
    """The same sets over a space's objects, which may be more."""
    numbers = {name: number for number, name in enumerate(objects)}
    places = []
    for position, name in enumerate(given.objects):
        known = [alias for alias in (name, *(given.aliases[position] if given.aliases else ())) if alias in numbers]
        if not known:
            raise InputError(
                f"The space lacks a member of the ontology. {not_found('object', name, objects)} "
                "Add it to the space; in a table, --id says which column names the objects."
            )
        places.append(numbers[known[0]])
    if len(set(places)) < len(places):
        twice = objects[int(np.bincount(places).argmax())]
        raise InputError(f"Two members of the ontology are both {twice!r} in the space. Give them distinct labels.")
    sets, upper = (part and part.renumbered(np.array(places)) for part in (given.sets, given.upper))
    return Given(objects, neighbours, given.names, sets, upper)


def restricted(given: Given, kept: Array) -> Given:
    """What is given, for some of its objects."""
    numbers = np.full(len(given.objects), -1)
    numbers[kept] = np.arange(len(kept))

    def within(sets: Sets | None) -> Sets | None:
        if sets is None:
            return None
        stays = numbers[sets.members] >= 0
        return Sets.from_pairs(sets.owners[stays], numbers[sets.members[stays]], len(sets))

    return replace(
        given,
        objects=[given.objects[number] for number in kept],
        neighbours=within(given.neighbours and given.neighbours.take(kept)),
        sets=within(given.sets),
        upper=within(given.upper),
    )
