"""From a table or a given space to an approximate ontology: base sets, approximation, knowledge, strictness, order."""

from dataclasses import replace

import numpy as np
from msgspec import structs

from ontostore.api.approximate_assurance import assured
from ontostore.api.approximate_sources import restricted
from ontostore.compute.approximate import clusters, matrices
from ontostore.compute.approximate.cliques import cliques
from ontostore.compute.approximate.components import components
from ontostore.compute.approximate.hierarchy import ordered
from ontostore.compute.approximate.knowledge import Vocabulary, allowed
from ontostore.compute.approximate.levels import generalised
from ontostore.compute.approximate.matrices import Family, family_of
from ontostore.compute.approximate.naming import labels_of
from ontostore.compute.approximate.pairs import Pairs, approximations
from ontostore.compute.approximate.prediction import sorted_codes
from ontostore.compute.approximate.strict import made_strict
from ontostore.errors import TooLargeError
from ontostore.model.approximate import ApproximateOntology
from ontostore.model.recipe import Recipe
from ontostore.model.sets import Array
from ontostore.model.space import Given, Space
from ontostore.model.table import Table
from ontostore.model.writing import counted
from ontostore.prepare import take_rows
from ontostore.prepare.similarity.named_sets import kept_rows, named_sets
from ontostore.prepare.similarity.neighbours import RowSpace, row_space
from ontostore.prepare.similarity.search import EXACT_POINTS
from ontostore.prepare.similarity.tolerance import tolerance_neighbours
from ontostore.progress import report


def build(
    table: Table | None, given: Given | None, recipe: Recipe, method: str, strict: bool, *, checked: bool = True
) -> ApproximateOntology:
    """`method` is a way of generating sets, or "sets" or "pairs" if those are given."""
    objects = table.objects if table else given.objects if given else ()
    notes = []
    sets, named_pairs = _given_masks(given, recipe)
    sets |= named_sets(objects, table, recipe, checked=checked)
    if len(kept := kept_rows(len(objects), sets, recipe.knowledge)) < len(objects):
        notes.append(f"The recipe's filters left out {counted(len(objects) - len(kept), 'object')}.")
        table, given = table and take_rows(table, kept), given and restricted(given, kept)
        objects = [objects[number] for number in kept]
        sets = {name: mask[kept] for name, mask in sets.items()}
        named_pairs = {name: (lower[kept], upper[kept]) for name, (lower, upper) in named_pairs.items()}
    if table and method in ("neighbourhoods", "cliques") and len(objects) > matrices.MAX_CONCEPTS:
        raise TooLargeError(
            f"The `{method}` method makes concepts for every row, and takes at most {matrices.MAX_CONCEPTS:,} "
            f"rows, not {len(objects):,}. Use the `clusters` method, or a sample of the rows."
        )

    rows = row_space(table, recipe) if table else None
    if rows:
        space = rows.space
    else:
        space = Space(objects, given.neighbours) if given and given.neighbours else Space.discrete(objects)
    ranks = rows.points.point_of if rows else np.argsort(sorted(range(len(objects)), key=objects.__getitem__))
    neighbours = family_of(space.neighbours, len(objects))
    report("Making concepts")
    if given and given.sets is not None:
        pairs = _given_pairs(given, neighbours)
    else:
        pairs = approximations(_generated(method, neighbours, ranks, rows, recipe), neighbours)
        pairs = pairs.resolved() if method == "clusters" else pairs

    # Knowledge comes first, so that a concept that is ruled out takes no members from the others, and last, since
    # strictness changes lower sets.
    vocabulary = Vocabulary(neighbours, sets, named_pairs)
    made = pairs.bounded()
    pairs = allowed(made, recipe.knowledge, vocabulary)
    ruled_out = len(made) - len(pairs)
    if strict and method != "clusters":
        report("Making the ontology strict")
        made = made_strict(pairs)
        pairs = allowed(made, recipe.knowledge, vocabulary)
        ruled_out += len(made) - len(pairs)
        if hollow := int(np.count_nonzero(matrices.sizes(pairs.lower) == 0)) - 1:
            notes.append(
                f"{counted(hollow, 'concept')} of the strict ontology can hold no object for certain. "
                "With --no-strict, overlapping concepts keep their certain members."
            )
    if ruled_out:
        notes.append(f"Background knowledge ruled out {counted(ruled_out, 'concept')}.")

    model, names = ordered(pairs, space, ranks)
    model = replace(model, method=method, strict=strict, recipe=recipe, table=table)
    model = replace(model, labels=labels_of(model, names, ranks))
    if rows and table:
        model = replace(model, similarity=assured(model, rows, table.label) if table.label else rows.similarity)
        notes += _row_notes(rows)
    return replace(model, notes=tuple(notes))


def _given_masks(given: Given | None, recipe: Recipe) -> tuple[dict[str, Array], dict[str, tuple[Array, Array]]]:
    """The given sets or pairs by name, if the recipe may speak of them."""
    knowledge = recipe.knowledge
    if not given or not given.sets or not (knowledge.constraints or knowledge.keep_rows or knowledge.drop_rows):
        return {}, {}
    matrices.check_size(len(given.sets))
    masks = given.sets.to_dense(len(given.objects))
    if given.upper is None:
        return dict(zip(given.names, masks, strict=True)), {}
    return {}, dict(zip(given.names, zip(masks, given.upper.to_dense(len(given.objects)), strict=True), strict=True))


def _given_pairs(given: Given, neighbours: Family) -> Pairs:
    assert given.sets is not None
    matrices.check_size(len(given.sets))
    sets, names = family_of(given.sets, len(given.objects)), [(name,) if name else () for name in given.names]
    if given.upper is None:
        return approximations(sets, neighbours, list(names))
    return Pairs(sets, family_of(given.upper, len(given.objects)), list(names))


def _generated(method: str, neighbours: Family, ranks: Array, rows: RowSpace | None, recipe: Recipe) -> Family:
    asked = recipe.similarity
    if method == "clusters":
        if rows is None:
            return clusters.clusters(clusters.space_tree(neighbours, ranks), None, asked.max_concepts)
        points, label = rows.points, rows.points.table.label
        tree = clusters.ward_tree(clusters.coordinates(points.values, points.features, rows.near), points.point_of)
        return clusters.clusters(tree, sorted_codes(label)[1] if label else None, asked.max_concepts)
    if method == "components":
        sets = components(neighbours, *(_looser(rows, agreement) for agreement in asked.loosen if rows))
    else:
        sets = generalised(cliques(neighbours) if method == "cliques" else neighbours, neighbours, asked.power)
    # A row that lacks most columns is alone for want of data, and is no concept.
    return sets[np.flatnonzero(sets @ (ranks >= 0).astype(np.int32))]


def _looser(rows: RowSpace, agreement: float) -> Family:
    assert rows.similarity.tolerance
    tolerance, table = structs.replace(rows.similarity.tolerance, agreement=agreement), rows.points.table
    return family_of(tolerance_neighbours(table, rows.points.point_of >= 0, tolerance), len(table.objects))


def _row_notes(rows: RowSpace) -> list[str]:
    notes = []
    if scant := int(np.count_nonzero(rows.points.point_of < 0)):
        notes.append(f"Only the top concept holds {counted(scant, 'row')} without a value in most columns.")
    if len(rows.points) > EXACT_POINTS:
        notes.append(f"Past {EXACT_POINTS:,} distinct rows, the stored rows' neighbours are found approximately.")
    return notes
