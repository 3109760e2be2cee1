"""From a table or a given space to an approximate ontology: base sets, approximation, knowledge, strictness, order."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import get_args

import numpy as np
from msgspec import structs

from ontostore.errors import InputError, TooLargeError, not_found, option
from ontostore.kinds.approximate import clusters, matrices
from ontostore.kinds.approximate.calibration import calibrated
from ontostore.kinds.approximate.cliques import cliques
from ontostore.kinds.approximate.components import components
from ontostore.kinds.approximate.constraints import Vocabulary, allowed
from ontostore.kinds.approximate.given import restricted
from ontostore.kinds.approximate.label_sets import Values, label_pairs, listed_pairs
from ontostore.kinds.approximate.levels import generalised
from ontostore.kinds.approximate.matrices import Family, family_of
from ontostore.kinds.approximate.model import ApproximateOntology
from ontostore.kinds.approximate.naming import named
from ontostore.kinds.approximate.order import ordered
from ontostore.kinds.approximate.pairs import Pairs, approximations
from ontostore.kinds.approximate.strict import made_strict
from ontostore.model.knowledge import Method
from ontostore.model.recipe import Recipe
from ontostore.model.sets import Array, Sets
from ontostore.model.space import Given, Space
from ontostore.model.table import Table
from ontostore.prepare import take_rows
from ontostore.prepare.named_sets import kept_rows, named_sets
from ontostore.progress import report
from ontostore.similarity.keywords import Keywords
from ontostore.similarity.labels import has_several
from ontostore.similarity.neighbours import RowSpace, learn_similarity, row_space
from ontostore.similarity.new_neighbours import Finder
from ontostore.similarity.points import Points
from ontostore.similarity.tolerance import tolerance_neighbours
from ontostore.text.formatting import counted

_NEARLY = 0.85
_MOSTLY = 0.7


def build(
    table: Table | None,
    given: Given | None,
    recipe: Recipe,
    method: str,
    strict: bool,
    *,
    checked: bool = True,
    lasting: Sets | None = None,
    kept_values: Sequence[Values] = (),
) -> ApproximateOntology:
    """`method` is a way of generating sets, or "sets" or "pairs" if those are given.

    `lasting` are base sets that must have concepts, and that no generated set may nearly repeat or cut across.
    `kept_values` are values of the label, or groups of them, that must have concepts too.
    """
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

    rows = row_space(table, learn_similarity(table, recipe)) if table else None
    if rows:
        space = rows.space
    else:
        space = Space(objects, given.neighbours) if given and given.neighbours else Space.discrete(objects)
    ranks = rows.points.point_of if rows else np.argsort(sorted(range(len(objects)), key=objects.__getitem__))
    neighbours = family_of(space.neighbours, len(objects))
    report("Making concepts")
    if given and given.sets is not None:
        pairs = _given_pairs(given, neighbours)
    elif method == "clusters" and rows and (label := rows.points.table.label) and len(label.words) > 1:
        if label.kind == "category":
            pairs = label_pairs(rows, _ward_tree(rows), neighbours, recipe.similarity.max_concepts, kept_values)
        else:
            pairs = listed_pairs(rows, neighbours, recipe.similarity.max_concepts, kept_values)
        if strict and has_several(label):
            notes.append(f"Some rows have several values of {label.name}, so the ontology is not strict.")
            strict = False
        if missing := len(label.words) - sum(len(names) == 1 for names in pairs.names):
            notes.append(f"There was no room for a concept for {counted(missing, 'rare value')} of {label.name}.")
        if lasting:
            pairs = _with_lasting(pairs, family_of(lasting, len(objects)), neighbours)
        pairs = replace(pairs, nested=True)
    else:
        generated = _generated(method, neighbours, ranks, rows, recipe)
        staying = family_of(lasting, len(objects)) if lasting else None
        pairs = approximations(
            generated if staying is None else generated[_beside(generated, staying, method)], neighbours
        )
        pairs = pairs.resolved() if method == "clusters" else pairs
        pairs = pairs if staying is None else approximations(staying, neighbours).followed_by(pairs)
    if strict and method == "clusters" and (lasting or kept_values) and _crossing(pairs.base, pairs.base).any():
        notes.append("A curated concept cuts across another concept, so the ontology is not strict.")
        strict = False

    # Knowledge comes first, so that a concept that is ruled out takes no members from the others, and last, since
    # strictness changes lower sets.
    vocabulary = Vocabulary(neighbours, sets, named_pairs)
    made = pairs.bounded()
    pairs = allowed(made, recipe.knowledge, vocabulary)
    ruled_out = len(made) - len(pairs)
    # Without a similarity nothing is in doubt, and classes that overlap do so on purpose.
    strict = strict and bool(rows or (given and (given.neighbours or given.upper)))
    if strict and method != "clusters":
        report("Making the ontology strict")
        made = made_strict(pairs)
        pairs = allowed(made, recipe.knowledge, vocabulary)
        ruled_out += len(made) - len(pairs)
        if hollow := int(np.count_nonzero(matrices.sizes(pairs.lower) == 0)) - 1:
            notes.append(
                f"{counted(hollow, 'concept')} of the strict ontology can hold no object for certain. "
                f"With {option('strict', False)}, overlapping concepts keep their certain members."
            )
    if ruled_out:
        notes.append(f"Background knowledge ruled out {counted(ruled_out, 'concept')}.")

    model, names = ordered(pairs, space, ranks)
    model = replace(model, method=method, strict=strict, recipe=recipe, table=table)
    model = replace(named(model, names, ranks), given_names=names)
    if rows and table:
        model = replace(model, similarity=calibrated(Finder(rows.points, rows.similarity), space.neighbours))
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
    return Pairs(sets, family_of(given.upper, len(given.objects)), list(names), sets)


def _generated(method: str, neighbours: Family, ranks: Array, rows: RowSpace | None, recipe: Recipe) -> Family:
    asked = recipe.similarity
    if method == "clusters":
        tree = _ward_tree(rows) if rows else clusters.space_tree(neighbours, ranks)
        by_topics = _sharing_words(rows.points) if rows and rows.points.mostly_words else None
        return clusters.clusters(tree, asked.max_concepts, by_topics)
    if method == "components":
        sets = components(neighbours, *(_looser(rows, agreement) for agreement in asked.loosen if rows))
    else:
        sets = generalised(cliques(neighbours) if method == "cliques" else neighbours, neighbours, asked.power)
    # A row that lacks most columns is alone for want of data, and is no concept.
    return sets[np.flatnonzero(sets @ (ranks >= 0).astype(np.int32))]


def _sharing_words(points: Points) -> Callable[[Array], bool]:
    """A test of whether one word of some text, or one path, sets most of some rows apart."""
    compared = {each.lexicon.feature.column for each in points.words}
    columns = [Keywords(each, np.zeros(0, int)) for each in points.table.columns if each.name in compared]

    def test(rows: Array) -> bool:
        ordered = rows[np.argsort(points.point_of[rows], kind="stable")]
        return any((found := each.of(ordered, 1)) and found.share >= _MOSTLY for each in columns)

    return test


def _ward_tree(rows: RowSpace) -> clusters.Tree:
    return clusters.ward_tree(clusters.coordinates(rows.points, rows.near), rows.points.point_of)


def _with_lasting(pairs: Pairs, lasting: Family, neighbours: Family) -> Pairs:
    """The pairs of a label beside some lasting sets. Only kinds give way."""
    is_value = np.array([len(names) == 1 for names in pairs.names])
    values = pairs.base[np.flatnonzero(is_value)]
    common = (lasting @ values.T).toarray()
    # A set that is nearly all of one value becomes a kind of it.
    within = (common >= _NEARLY * matrices.sizes(lasting)[:, None]) & (common > 0)
    strays = matrices.from_dense(within.any(axis=1)[:, None] & ~((matrices.from_dense(within) @ values).toarray() > 0))
    lasting = matrices.without(lasting, strays)
    lasting.eliminate_zeros()
    is_named = np.array([bool(names) for names in pairs.names])
    kept = np.union1d(np.flatnonzero(is_named), _beside(pairs.base, lasting, "clusters"))
    return pairs.take(kept).followed_by(approximations(lasting, neighbours))


def _crossing(sets: Family, others: Family) -> Array:
    """`[set, other]`: the two are neither nested nor apart."""
    common = (sets @ others.T).toarray()
    return (common > 0) & (common < np.minimum(matrices.sizes(sets)[:, None], matrices.sizes(others)))


def _beside(generated: Family, lasting: Family, method: str) -> Array:
    """Which generated sets may stay."""
    common = (generated @ lasting.T).toarray()
    ours, theirs = matrices.sizes(generated)[:, None], matrices.sizes(lasting)
    unwanted = common >= _NEARLY * (ours + theirs - common)
    if method == "clusters":  # which are nested or apart
        unwanted |= _crossing(generated, lasting)
    return np.flatnonzero(~unwanted.any(axis=1))


def _looser(rows: RowSpace, agreement: float) -> Family:
    assert rows.similarity.tolerance
    tolerance, table = structs.replace(rows.similarity.tolerance, agreement=agreement), rows.points.table
    return family_of(tolerance_neighbours(table, rows.points.point_of >= 0, tolerance), len(table.objects))


def _row_notes(rows: RowSpace) -> list[str]:
    notes = []
    if scant := int(np.count_nonzero(rows.points.point_of < 0)):
        notes.append(f"Only the top concept holds {counted(scant, 'row')} without a value in most columns.")
    if len(rows.points) > rows.exact_points:
        whose = "" if rows.points.words else "the stored rows' "
        notes.append(f"Past {rows.exact_points:,} distinct rows, {whose}neighbours are found approximately.")
    return notes


def method_for(asked: str | None, table: Table | None, given: Given | None, recipe: Recipe) -> str:
    """The method that the options and the source call for. A setting that it would pass over is an error."""
    if asked is not None and asked not in get_args(Method):
        raise not_found("method", asked, get_args(Method))
    similarity = recipe.similarity
    if given and given.sets is not None:
        if asked not in (None, "neighbourhoods"):
            raise InputError(
                f"The `{asked}` method makes sets, and this source has its own. Leave {option('method')} out."
            )
        method = "sets" if given.upper is None else "pairs"
    else:
        method = asked or similarity.method or ("clusters" if table else "neighbourhoods")
    if similarity.max_concepts and method != "clusters":
        raise InputError(f"Only the `clusters` method takes {option('max_concepts')}. Leave it out.")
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
            f"Keep only `method` and `power` in it, or give a table as {option('space')}."
        )
    return method
