"""From a context, a list of pairs or a table to its fewest factors."""

from collections.abc import Iterable
from typing import Unpack

from msgspec.structs import replace

from ontostore.api.cypher import fetched
from ontostore.api.ontology import Ontology
from ontostore.api.origin import origin_of
from ontostore.api.sources import FileOptions, RecipeSource, TableSource, read_for_crisp, recipe_with
from ontostore.errors import InputError, option
from ontostore.kinds.lattice.algorithms.options import check_time_limit
from ontostore.kinds.taxonomy.assembling import assembled
from ontostore.kinds.taxonomy.factors import factored
from ontostore.model.recipe import TaxonomyRecipe
from ontostore.model.table import Table
from ontostore.prepare import describe_columns
from ontostore.prepare.contexts import as_table
from ontostore.prepare.left_out import for_lattice


class Factors(Ontology):
    """What `factors` gives."""

    factors = 0  # how many
    lower_bound = 0  # no fewer would do

    @property
    def fewest(self) -> bool:
        return self.factors <= self.lower_bound


def factors(
    source: TableSource,
    *,
    id: str | None = None,
    ignore: Iterable[str] = (),
    recipe: RecipeSource = None,
    cover: float | None = None,
    time_limit: float | None = None,
    **reading: Unpack[FileOptions],
) -> Factors:
    """A taxonomy of the fewest concepts whose members and attributes together cover every cross, in memory.

    - `source`, and the arguments that say how to read it, are those of `taxonomy`. Rows that may be pairs are pairs.
    - `cover` is the share of the crosses to cover, by default 1.
    - After `time_limit` seconds, by default 30, it gives the best that it has found.

    The result has the number of `factors`, whether they are proved to be the `fewest`, and a `lower_bound`.

    >>> roles = ontostore.factors("examples/permissions.csv")
    >>> roles.factors, roles.fewest
    (6, True)
    """
    if cover is not None and not 0 < cover <= 1:
        raise InputError(
            f"{option('cover')} is a share above 0 and up to 1, such as 0.95 or 95%; not {100 * cover:g}%."
        )
    check_time_limit(time_limit, finite=True)
    settled, source = recipe_with(recipe, reading, id=id, ignore=ignore), fetched(source)
    if settled.label:
        raise InputError("Factors explain crosses, and predict nothing. Take `label` out of the recipe.")
    data, settled, notes = read_for_crisp(source, settled, reading.get("format"), prefers_pairs=True)
    table, asked = as_table(for_lattice(data, settled)), settled.taxonomy
    notes += [*table.notes, *(describe_columns(table) if isinstance(data, Table) else ())]
    wanted = TaxonomyRecipe(cover=cover or asked.cover or 1.0, time_limit=time_limit or asked.time_limit)
    found = factored(table, settled := replace(settled, taxonomy=wanted))
    if not found.rules:
        raise InputError("There are no crosses to explain. Give a source in which some object has an attribute.")
    model = assembled(table, settled, [(), *found.rules], {}, {})
    made = Factors(model, origin_of("factors", source, recipe), [*notes, found.note]).read_from(source)
    made.factors, made.lower_bound = len(found.rules), found.least
    return made
