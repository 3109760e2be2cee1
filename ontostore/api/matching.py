"""Which objects and concepts of two versions are the same. A match is a place in the later one, or -1."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from ontostore.model.lattice import Lattice
from ontostore.model.ontology import Model, rows_of
from ontostore.model.sets import Array, Sets

# Approximate concepts match when this share of the objects in either are in both.
_LEAST_OVERLAP = 0.5


def _places(earlier: Iterable[Hashable], later: Iterable[Hashable]) -> Array:
    places = {key: place for place, key in enumerate(later)}
    return np.array([places.get(key, -1) for key in earlier], np.int64)


def _keys(model: Model, columns: Sequence[str], names_count: bool) -> list[Hashable]:
    """Each row's name or else its values, and how many equal rows came before it."""
    rows: Iterable[Hashable]
    if model.table and columns:
        by_name = {column.name: column for column in model.table.columns}
        # NaN equals nothing, so a missing value is compared as a number that no cell holds.
        cells = [
            np.array([*column.levels, -np.inf], object)[column.values]
            if column.levels
            else np.where(column.missing, -np.inf, column.values).tolist()
            for column in map(by_name.__getitem__, columns)
        ]
        rows = zip(*cells, strict=True)
    elif isinstance(model, Lattice):
        rows = map(frozenset, model.context.rows.lists(model.context.attributes))
    else:
        rows = model.objects
    seen: Counter[Hashable] = Counter()
    contents: list[Hashable] = []
    unnamed = rows_of(model).unnamed
    for name, row in zip(model.objects, rows, strict=True):
        key = name if names_count and name not in unnamed else row
        contents.append((key, seen[key]))
        seen[key] += 1
    return contents


def match_objects(earlier: Model, later: Model) -> Array:
    """By name. A number is no identity, so numbered objects are matched by what their rows hold."""
    ours, theirs = rows_of(earlier), rows_of(later)
    if not (ours.numbered or theirs.numbered or ours.unnamed or theirs.unnamed):
        return _places(earlier.objects, later.objects)
    first, second = (
        {each.name for each in model.table.columns} if model.table else set() for model in (earlier, later)
    )
    columns = sorted(first & second)
    names_count = not (ours.numbered or theirs.numbered)
    return _places(_keys(earlier, columns, names_count), _keys(later, columns, names_count))


def match_concepts(earlier: Model, later: Model, objects: Array) -> Array:
    """A lattice's by id. Approximate ones by overlap among the objects that both have, the best pairs first."""
    if isinstance(earlier, Lattice) or isinstance(later, Lattice):
        return _places(earlier.ids, later.ids)
    from scipy import sparse

    def incidence(lower: Sets, upper: Sets, shared: Array, count: int) -> sparse.csr_array:
        halves = [
            sparse.csr_array((np.ones(len(sets.members), np.int32), sets.members, sets.offsets), (len(sets), count))
            for sets in (lower, upper)
        ]
        return sparse.hstack([half[:, shared] for half in halves], "csr")

    ours = incidence(earlier.lower, earlier.upper, np.flatnonzero(objects >= 0), len(earlier.objects))
    theirs = incidence(later.lower, later.upper, objects[objects >= 0], len(later.objects))
    common = (ours @ theirs.T).tocoo()
    overlap = common.data / (ours.sum(axis=1)[common.row] + theirs.sum(axis=1)[common.col] - common.data)
    # Among equal overlaps, the pair that is nearest in size has gained the fewest strangers.
    growth = np.abs(later.upper.sizes[common.col] - earlier.upper.sizes[common.row])
    best = np.lexsort((common.col, common.row, growth, -overlap))[: np.count_nonzero(overlap >= _LEAST_OVERLAP)]

    matches = np.full(len(earlier.parents), -1, np.int64)
    taken = set()
    tops_and_bottoms = [(0, 0), (len(earlier.parents) - 1, len(later.parents) - 1)]
    for old, new in [*tops_and_bottoms, *zip(common.row[best].tolist(), common.col[best].tolist(), strict=True)]:
        if matches[old] < 0 and new not in taken:
            matches[old] = new
            taken.add(new)
    return matches
