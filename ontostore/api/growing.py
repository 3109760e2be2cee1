"""An ontology with more rows."""

import numpy as np
from msgspec.structs import replace

from ontostore.api.build import lattice_of
from ontostore.api.classify_lattice import as_table
from ontostore.api.ontology import Ontology
from ontostore.api.stored import StoredOntology
from ontostore.errors import InputError
from ontostore.model.context import Context
from ontostore.model.lattice import Lattice
from ontostore.model.objects import appended
from ontostore.model.ontology import Model
from ontostore.model.sets import Sets, offsets_of
from ontostore.model.table import ColumnType, Schema, Table
from ontostore.model.version import Origin, SizeOptions
from ontostore.model.writing import counted
from ontostore.prepare import apply_scaling, concat_tables, extend_scaling, fit_scaling


def resized(stored: StoredOntology, min_support: int | str | None, max_concepts: int | None) -> SizeOptions:
    """The size options of a stored version, with those given now in their place."""
    if stored.kind != "lattice" and (min_support, max_concepts) != (None, None):
        raise InputError("--min-support and --max-concepts apply only to lattices. Leave them out.")
    size = stored.origin.size_options
    return replace(
        size,
        min_support=size.min_support if min_support is None else min_support,
        max_concepts=size.max_concepts if max_concepts is None else max_concepts,
    )


def rebuilt(model: Model, rows: Context | Table, size: SizeOptions) -> Model:
    """What the model's recipe and cuts make of other rows."""
    if isinstance(model, Lattice):
        scaling = model.scaling or model.context.scaling
        extended = extend_scaling(scaling, rows, model.recipe) if isinstance(rows, Table) else None
        return lattice_of(rows, extended, model.recipe, size)
    from ontostore.api.approximate import rebuild

    assert isinstance(rows, Table)
    return rebuild(model, rows)


def with_rows(
    base: StoredOntology, rows: Context | Table, origin: Origin, min_support: int | str | None, max_concepts: int | None
) -> Ontology:
    model, size = base.model, resized(base, min_support, max_concepts)
    if not rows.objects:
        raise InputError("There are no rows to add.")
    notes = list(rows.notes) if isinstance(rows, Table) else []
    joined: Context | Table
    if model.table:
        joined = concat_tables(model.table, as_table(rows, _with_new_crosses(model.table, rows)))
    else:
        assert isinstance(model, Lattice)
        if isinstance(rows, Table):
            rows = apply_scaling(rows, fit_scaling(rows, model.recipe))
        joined = concat_contexts(model.context, rows)
    renamed = [
        new for given, new in zip(rows.objects, joined.objects[len(model.objects) :], strict=True) if given != new
    ]
    if renamed and not rows.numbered:
        notes.append(
            f"{counted(len(renamed), 'name')} had been used, so the new rows are stored as {renamed[0]!r} etc."
        )
    origin = replace(origin, based_on=(base.reference,), size_options=size)
    return Ontology(rebuilt(model, joined, size), origin, notes)


def _with_new_crosses(table: Table, rows: Context | Table) -> Schema:
    """A table of crosses is a context, and grows by another context's attributes."""
    known = {column.name for column in table.columns}
    new = rows.attributes if table.is_context and isinstance(rows, Context) else ()
    added = tuple(ColumnType(name, "cross") for name in new if name not in known)
    return replace(table.schema, columns=table.schema.columns + added)


def concat_contexts(first: Context, second: Context) -> Context:
    """The objects of both, all kept apart, over the attributes of both."""
    attributes = {name: number for number, name in enumerate(dict.fromkeys([*first.attributes, *second.attributes]))}
    added = second.rows.renumbered(np.array([attributes[name] for name in second.attributes], np.int32))
    rows = Sets(
        offsets_of(np.concatenate([first.rows.sizes, added.sizes])), np.concatenate([first.rows.members, added.members])
    )
    objects, numbered, unnamed = appended(first, second)
    return Context(objects, list(attributes), rows, numbered, unnamed)
