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
from ontostore.model.names import distinct_names, numbered_names
from ontostore.model.ontology import Model
from ontostore.model.sets import Sets, offsets_of
from ontostore.model.table import Table
from ontostore.model.version import Origin, SizeOptions
from ontostore.model.writing import counted
from ontostore.prepare import apply_scaling, concat_tables, extend_scaling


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
        joined = concat_tables(model.table, as_table(rows, model.table.schema))
    else:
        assert isinstance(model, Lattice)
        context = apply_scaling(rows, model.context.scaling) if isinstance(rows, Table) else rows
        joined = concat_contexts(model.context, context)
    renamed = [
        new for given, new in zip(rows.objects, joined.objects[len(model.objects) :], strict=True) if given != new
    ]
    if renamed and not rows.numbered:
        notes.append(
            f"{counted(len(renamed), 'name')} had been used, so the new rows are stored as {renamed[0]!r} etc."
        )
    origin = replace(origin, based_on=(base.reference,), size_options=size)
    return Ontology(rebuilt(model, joined, size), origin, notes)


def concat_contexts(first: Context, second: Context) -> Context:
    """The objects of both, all kept apart, over the attributes of both."""
    attributes = {name: number for number, name in enumerate(dict.fromkeys([*first.attributes, *second.attributes]))}
    added = second.rows.renumbered(np.array([attributes[name] for name in second.attributes], np.int32))
    rows = Sets(
        offsets_of(np.concatenate([first.rows.sizes, added.sizes])), np.concatenate([first.rows.members, added.members])
    )
    names = numbered_names(len(second.objects), len(first.objects)) if second.numbered else second.objects
    objects = [*first.objects, *distinct_names(names, first.objects)]
    return Context(objects, list(attributes), rows, first.numbered and second.numbered)
