"""From a context or a table to its concept lattice."""

from collections.abc import Iterable
from typing import Unpack

from ontostore.api.cypher import fetched
from ontostore.api.ontology import Ontology
from ontostore.api.origin import origin_of
from ontostore.api.sources import FileOptions, RecipeSource, TableSource, read_for_crisp, recipe_with
from ontostore.kinds.lattice.learn import lattice_of
from ontostore.model.table import Table
from ontostore.model.version import SizeOptions
from ontostore.prepare import describe_columns
from ontostore.prepare.left_out import for_lattice

_TOO_MANY_TO_READ = 1_000


def build(
    source: TableSource,
    *,
    id: str | None = None,
    label: str | None = None,
    ignore: Iterable[str] = (),
    recipe: RecipeSource = None,
    algorithm: str = "auto",
    min_support: int | str | None = None,
    max_concepts: int | None = None,
    aoc: bool = False,
    threads: int | None = None,
    **reading: Unpack[FileOptions],
) -> Ontology:
    """The concept lattice of a table or a context, in memory.

    - `source`, and the arguments that say how to read it, are those of `taxonomy`.
    - `min_support` keeps only the concepts with that many objects, or with a share such as `"5%"`.
    - `max_concepts`, by default a million, is the size past which it raises `TooLargeError`.
    - `aoc` keeps only the concepts that introduce an object or an attribute.
    - `algorithm` and `threads` change how long it takes, and never the result.

    Without `min_support`, a table with more than 50,000 concepts is pruned, and `notes` says so.

    >>> ontostore.build("examples/animals.csv").counts
    Counts(objects=14, attributes=11, concepts=41, covers=87)
    """
    settled = recipe_with(recipe, reading, id=id, label=label, ignore=ignore)
    data, settled, notes = read_for_crisp(source := fetched(source), settled, reading.get("format"))
    data, size = for_lattice(data, settled), SizeOptions(min_support, max_concepts, aoc)
    notes += data.notes
    lattice = lattice_of(data, settled, size, algorithm=algorithm, threads=threads)
    columns = describe_columns(data, lattice.scaling) if isinstance(data, Table) else []
    if lattice.table and (count := len(lattice.parents)) >= _TOO_MANY_TO_READ:
        notes.append(f"{count:,} concepts are more than anyone can read. `taxonomy` gives a few dozen, well named.")
    return Ontology(lattice, origin_of("build", source, recipe, size=size), [*columns, *notes]).read_from(source)
