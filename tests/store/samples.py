"""Small inputs for the store tests."""

import numpy as np
import pandas as pd

import ontostore
from tests.conftest import EXAMPLES

ANIMALS = EXAMPLES / "animals.csv"


def write_context(path, rows, attributes=None):
    """A .cxt file from a mapping of each object to its attributes."""
    attributes = sorted(set().union(*rows.values())) if attributes is None else list(attributes)
    crosses = ["".join("X" if attribute in row else "." for attribute in attributes) for row in rows.values()]
    lines = ["B", "", str(len(rows)), str(len(attributes)), "", *rows, *attributes, *crosses]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def random_lattice(seed, objects=30, attributes=10, density=0.45, **options):
    return ontostore.build(np.random.default_rng(seed).random((objects, attributes)) < density, **options)


def fruit(count=60, seed=0, first=0):
    """Three well-separated kinds, with named rows."""
    rng = np.random.default_rng(seed)
    kinds = np.arange(count) % 3
    return pd.DataFrame(
        {
            "name": [f"fruit {number}" for number in range(first, first + count)],
            "kind": np.array(["cherry", "apple", "melon"])[kinds],
            "grams": np.round(np.array([8, 150, 900])[kinds] * rng.uniform(0.8, 1.2, count), 1),
            "width": np.round(np.array([2, 8, 16])[kinds] * rng.uniform(0.9, 1.1, count), 1),
            "colour": np.where((kinds == 0) | (kinds == 1) & (rng.random(count) < 0.5), "red", "green"),
        }
    )


def rough_fruit(frame=None):
    return ontostore.approximate(fruit() if frame is None else frame, id="name", label="kind")


def shape(ontology):
    """All that a user can see of an ontology, whatever the order of its rows and attributes."""
    sides = ("intent", "extent", "lower", "upper")
    concepts = {each.id: [set(getattr(each, side) or ()) for side in sides] for each in ontology.concepts}
    return concepts, set(ontology.covers)


def by_label(ontology, label):
    return next(concept for concept in ontology.concepts if concept.label == label)


def reading(stored):
    """A version's reader, held open for a block."""
    return stored.graph.reading(stored.graph._slot(), objects=True)
