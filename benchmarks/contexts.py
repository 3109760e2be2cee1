"""The contexts that lattices are measured on."""

from pathlib import Path

import numpy as np

from ontostore.model.context import Context
from ontostore.model.recipe import Recipe
from ontostore.read import read_data
from tests.lattice.contexts import context_of, random_context

# Jabbari and Stoffel's Table 2: objects, attributes, density.
PAPER_SHAPES = {
    "D1": (25, 26, 0.50),
    "D2": (26, 17, 0.76),
    "D3": (500, 15, 0.30),
    "D4": (1000, 20, 0.15),
    "D5": (1000, 15, 0.60),
    "D6": (2688, 30, 0.11),
    "D7": (500, 15, 0.60),
    "D8": (600, 15, 0.50),
}


def paper_context(name: str, seed: int = 0) -> Context:
    return random_context(*PAPER_SHAPES[name], seed)


def transactions(data: Path, name: str) -> Context:
    context = read_data(data / "transactions" / f"{name}.dat", Recipe())
    assert isinstance(context, Context)
    return context


def categories(rows: int, columns: int, values: int) -> Context:
    """A table of independent columns, each of equally likely values."""
    cells = np.random.default_rng(0).integers(values, size=(rows, columns))
    return context_of((cells[:, :, None] == np.arange(values)).reshape(rows, -1))


def afresh(context: Context) -> Context:
    """The same rows, without what earlier runs derived from them."""
    return Context(context.objects, context.attributes, context.rows)
