"""Other rows in the concepts that exist. Ids and parents stay; members are approximated again where they may differ."""

from dataclasses import replace

import numpy as np
from msgspec import structs
from scipy.sparse import csr_array

from ontostore.errors import InputError
from ontostore.kinds.approximate.calibration import calibrated
from ontostore.kinds.approximate.matrices import (
    Family,
    family_of,
    from_dense,
    product,
    sizes,
    transposed,
    without,
)
from ontostore.kinds.approximate.model import ApproximateOntology
from ontostore.kinds.approximate.naming import named
from ontostore.kinds.approximate.order import with_members
from ontostore.kinds.approximate.pairs import Pairs, lower_sets, upper_sets
from ontostore.model.graph import ancestry
from ontostore.model.sets import Array, Sets
from ontostore.model.table import Column, Table
from ontostore.prepare import take_rows
from ontostore.prepare.respelling import Corrections, corrections, respelt
from ontostore.similarity.features import known_columns, widened
from ontostore.similarity.labels import has_several
from ontostore.similarity.nearby import Nearby
from ontostore.similarity.neighbours import row_space
from ontostore.similarity.new_neighbours import Finder


def refiled(model: ApproximateOntology, table: Table, came_from: Array) -> ApproximateOntology:
    """`came_from` gives each row's place in the model, or -1 for a row that is new or has changed."""
    model = _respelt(model, corrections(model.table, table, model.recipe))
    assert model.table and model.similarity
    count, new = len(model.objects), np.flatnonzero(came_from < 0)
    compared = {feature.column for feature in model.similarity.features}
    if not (known_columns(table, compared) >= model.similarity.least_known).any():
        raise InputError("No row has values in most of the columns that rows are compared by. Fill them in.")
    rows = row_space(table, structs.replace(model.similarity, features=widened(model.similarity.features, table)))
    neighbours = family_of(rows.space.neighbours, len(table.objects))

    # A new row joins the base sets of the nearest earlier one. With none near, only the top holds it.
    like = came_from.copy()
    if len(new):
        batches = Finder.of(model.table, model.similarity).in_batches(take_rows(table, new))
        like[new] = np.concatenate(list(map(_nearest, batches)))
    above = family_of(ancestry(model.parents).sets, len(model.ids))
    base = family_of(model.base, count) @ _selecting(like, count)
    if model.values and table.label:
        base = _by_label(model, base, above, table.label, (came_from < 0) & (rows.points.point_of >= 0))
    base = _with_whole_top(base)

    onto = _selecting(came_from, count)
    earlier = Family(onto.T @ family_of(model.space.neighbours, count) @ onto)
    touched = (np.asarray(abs(earlier - neighbours).sum(axis=1)) > 0) | (came_from < 0)
    lower, upper = (
        _with_whole_top(_only(family_of(old, count) @ onto, ~touched) + _only(approximate(base, neighbours), touched))
        for old, approximate in ((model.lower, lower_sets), (model.upper, upper_sets))
    )
    lower, upper = product(transposed(above), lower), product(transposed(above), upper)
    strict = model.strict and not (model.values and table.label and has_several(table.label))
    if strict:
        related = (above + above.T).toarray() > 0
        lower = without(lower, product(from_dense(~related), _only(upper, touched)))
        lower = product(above, lower, sizes(above))  # What a concept has had to give up, those below it must too.

    filed = with_members(Pairs(lower, upper, [()] * len(model.ids), base), rows.space, model.parents)
    filed = replace(filed, method=model.method, strict=strict, recipe=model.recipe, table=table, ids=model.ids)
    # A concept that has emptied has no members to be described by, and keeps its label.
    kept = [() if size else (label,) for label, size in zip(model.labels, filed.upper.sizes, strict=True)]
    filed = named(replace(filed, values=model.values), kept, rows.points.point_of)
    return replace(filed, similarity=calibrated(Finder(rows.points, rows.similarity), rows.space.neighbours))


def _respelt(model: ApproximateOntology, changes: Corrections) -> ApproximateOntology:
    assert model.table and model.similarity

    def spelt(column: str | None, words: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(changes.get(column or "", {}).get(word, word) for word in words)

    features = tuple(
        structs.replace(
            each, levels=spelt(each.column, each.levels), tag=each.tag and spelt(each.column, (each.tag,))[0]
        )
        for each in model.similarity.features
    )
    values = {concept: tuple(sorted(spelt(model.schema.label, own))) for concept, own in model.values.items()}
    similarity = structs.replace(model.similarity, features=features)
    return replace(model, table=respelt(model.table, changes), similarity=similarity, values=values)


def _nearest(nearby: Nearby) -> Array:
    firsts = np.append(nearby.neighbours.members, -1)[nearby.neighbours.offsets[:-1]]
    return np.where(nearby.far | nearby.scant | (nearby.neighbours.sizes == 0), -1, firsts)


def _by_label(model: ApproximateOntology, base: Family, above: Family, label: Column, new: Array) -> Family:
    """A new row with a label is in that value's set and those above, and keeps only the kinds of that value."""
    concepts = {values[0]: concept for concept, values in model.values.items() if len(values) == 1}
    labelled = new & ~label.missing
    own = Sets.of(
        [(), *([concepts[word] for word in label.words_of(each) if word in concepts] for each in label.levels)]
    )
    chosen = transposed(family_of(own.take(np.where(labelled, label.values + 1, 0)), len(model.ids)))
    is_kind = np.array([concept not in model.values for concept in range(len(model.ids))], np.int32)
    kinds = base.multiply(above @ chosen).multiply(is_kind[:, None])
    joined = Family(_only(base, ~labelled) + kinds + transposed(above) @ chosen)
    joined.eliminate_zeros()
    return joined


def _selecting(sources: Array, count: int) -> Family:
    """`[earlier object, row]`: 1 where that object is the row's source."""
    return transposed(
        family_of(Sets.from_pairs(np.flatnonzero(sources >= 0), sources[sources >= 0], len(sources)), count)
    )


def _only(family: Family, objects: Array) -> Family:
    kept = csr_array(family.multiply(objects.astype(np.int32)[None]))
    kept.eliminate_zeros()
    return kept


def _with_whole_top(family: Family) -> Family:
    count, width = family.shape
    top = Sets.from_pairs(np.zeros(width, int), np.arange(width), count)
    return Family((family + family_of(top, width)).sign())
