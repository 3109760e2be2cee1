"""What deserves a curator's look after the rows have changed."""

import numpy as np

from ontostore.errors import option
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Defined, Stating
from ontostore.hierarchy.curated import Curated
from ontostore.model.answers import Drift
from ontostore.model.sets import Array
from ontostore.text.formatting import counted, listed


def drift(earlier: Curated[Hierarchy], later: Hierarchy, came_from: Array) -> Drift:
    """A lattice has none, since its concepts follow its rows."""
    if not later.lasting:
        return Drift()
    old, curated = earlier.model, Curated(later, earlier.curation)
    emptied = [
        each for each in np.flatnonzero(later.sizes == 0).tolist() if old.sizes[old.numbers.get(later.ids[each], 0)]
    ]

    uncovered = {}
    if old.table and later.table and isinstance(later, Defined):
        known = {column.name: set(column.words) for column in old.table.columns}
        asked = later.meanings.by_column()
        for column in later.table.columns:
            before, tests = known.get(column.name, set(column.words)), asked.get(column.name, ())
            if isinstance(later, Stating) and not tests:
                continue
            new = (word for word in column.words if word and word not in before)
            if left := [word for word in new if not any(each.condition.takes(word) for each in tests)]:
                uncovered[column.name] = left

    real = later.parents.block(0, later.empty_bottom or len(later.parents))
    has_children = np.isin(np.arange(len(later.parents)), real.members)
    changed = np.flatnonzero(came_from < 0)
    homes = later.homes_of(changed)
    # To be in a factor and in none below it is usual.
    stuck = (homes.count_in(has_children) == homes.sizes) & (not later.recipe.taxonomy.cover)
    if isinstance(later, Stating):  # An object is where people want it.
        stuck &= later.filings.sizes[changed] == 0
    unplaced: dict[str, list[str]] = {}
    labels = curated.labels
    for row, concept in zip(changed[stuck].tolist(), homes.take(np.flatnonzero(stuck)).lists(), strict=True):
        unplaced.setdefault(labels[concept[-1]], []).append(later.objects[row])
    return Drift(
        list(curated.concepts_at(each for each in emptied if each != later.empty_bottom).values()), uncovered, unplaced
    )


def drift_notes(found: Drift, later: Hierarchy) -> list[str]:
    notes = []
    if found.emptied:
        notes.append(
            f"{counted(len(found.emptied), 'concept')} emptied: {listed([repr(each.label) for each in found.emptied])}."
        )
    for column, values in found.uncovered.items():
        notes.append(f"No rule covers the new {column} {listed(list(map(repr, values)))}.")
    for label, objects in found.unplaced.items():
        notes.append(f"No concept below {label!r} holds {listed(objects, 5)}.")
    return (
        [*notes, f"`update` with {option('relearn', True)} would look for concepts that fit the rows as they are."]
        if found.emptied and not isinstance(later, Stating)
        else notes
    )
