"""The labels of a table's rows as sets of numbers. A row has several if the label is a column of tags or paths."""

import numpy as np

from ontostore.model.labels import labels_in
from ontostore.model.sets import Array, Sets
from ontostore.model.table import Column


def labels_of(label: Column) -> tuple[list[str], Sets]:
    """The labels in code point order and each row's places among them, so that ties never go by the rows' order."""
    labels = labels_in(label)
    places = {name: place for place, name in enumerate(sorted(labels.names))}
    return list(places), labels.of_rows().renumbered(np.array([places[name] for name in labels.names], np.int32))


def hold(sets: Sets, owners: Array, labels: Array) -> Array:
    """For each pair of an owner and a label, whether the owner's set has it."""
    return np.isin(owners.astype(np.int64) << 32 | labels, sets.owners.astype(np.int64) << 32 | sets.members)


def has_several(label: Column) -> bool:
    return any(len(label.level_items[value]) > 1 for value in np.unique(label.values[~label.missing]).tolist())
