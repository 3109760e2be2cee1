"""Approximate ontologies from tables, spaces and crisp ontologies."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Unpack

from msgspec import structs

from ontostore import rough
from ontostore.api.cypher import fetched
from ontostore.api.ontology import Ontology
from ontostore.api.origin import origin_of
from ontostore.api.sources import FileOptions, RecipeSource, TableSource, read_table_or_sets, recipe_with
from ontostore.errors import InputError, option
from ontostore.kinds.approximate.given import extents, in_its_languages, over
from ontostore.kinds.approximate.learn import build, method_for
from ontostore.kinds.approximate.matrices import MAX_CONCEPTS
from ontostore.model.recipe import Recipe
from ontostore.model.space import Given
from ontostore.model.table import Table
from ontostore.prepare import describe_columns

SpaceSource = TableSource | Mapping[str, Any] | rough.ApproximationSpace


def approximate(
    source: SpaceSource | rough.Ontology | Ontology,
    *,
    id: str | None = None,
    label: str | None = None,
    ignore: Iterable[str] = (),
    recipe: RecipeSource = None,
    method: str | None = None,
    strict: bool = True,
    space: SpaceSource | None = None,
    max_concepts: int | None = None,
    **reading: Unpack[FileOptions],
) -> Ontology:
    """An ontology whose concepts have certain and possible members, in memory.

    - `source`, and the arguments that say how to read it, are those of `taxonomy`. It may also be another `Ontology`,
      an OWL or SKOS file, a mapping shaped like a space file, or a space or an ontology from `ontostore.rough`.
    - `space` says which objects are alike, for a source that gives only concepts. It is a table or a space.
    - `method` says how concepts are found, and `max_concepts` limits them, counting the top and the bottom.
    - With `strict`, an object that one concept certainly holds is not possibly in an unrelated one.

    >>> fruit = ontostore.approximate("examples/fruit.csv", label="kind")
    >>> top = fruit.concepts[0]
    >>> len(top.lower), len(top.upper)
    (160, 160)
    """
    ignore = (ignore,) if isinstance(ignore, str) else tuple(ignore)
    columns = f"{option('id')}, {option('label')} and {option('ignore')}"
    if isinstance(source, Ontology) and space is None:
        if id or label or ignore:
            raise InputError(
                f"A stored ontology keeps the columns that it was built with. Leave {columns} out, or give the "
                f"table as {option('space')}."
            )
        # Its rows have been through the filters already.
        inherited = structs.replace(source.model.recipe, knowledge=Recipe().knowledge)
        recipe, space = inherited if recipe is None else recipe, source.model.data
    settled = recipe_with(recipe, reading, id=id, label=label, ignore=ignore)
    if max_concepts is not None:
        if not 4 <= max_concepts <= MAX_CONCEPTS:
            raise InputError(f"{option('max_concepts')} is from 4 to {MAX_CONCEPTS:,}, top and bottom included.")
        settled = structs.replace(settled, similarity=structs.replace(settled.similarity, max_concepts=max_concepts))
    read, settled = _read(source := fetched(source), settled, reading.get("format"))
    alike, settled = (None, settled) if space is None else _read(space, settled, None)
    table, given = _with_space(read, alike)
    if table is None and (id or label or ignore):
        raise InputError(f"{columns} name columns, and only a table has those. Leave them out.")
    model = build(table, given, settled, method_for(method, table, given, settled), strict)
    notes = [*describe_columns(table), *table.notes] if table else []
    notes += read.notes if isinstance(read, Given) else ()
    model, words = in_its_languages(model, read) if isinstance(read, Given) else (model, None)
    based_on = tuple(filter(None, [source.curated.reference])) if isinstance(source, Ontology) else ()
    return Ontology(
        model, origin_of("approximate", source, recipe, space, based_on=based_on), [*notes, *model.notes], words
    ).read_from(source)


def _read(
    source: SpaceSource | rough.Ontology | Ontology, recipe: Recipe, format: str | None
) -> tuple[Table | Given, Recipe]:
    if isinstance(source, Ontology):
        crisp, words = extents(source.model, source.labels), source.curated.words
        return replace(crisp, words=[words.get(id, {}) for id in source.model.ids]), recipe
    if isinstance(source, rough.ApproximationSpace):
        return replace(rough.Ontology(source).given(), names=(), sets=None, upper=None), recipe
    return (
        (source.given(), recipe) if isinstance(source, rough.Ontology) else read_table_or_sets(source, recipe, format)
    )


def _with_space(source: Table | Given, space: Table | Given | None) -> tuple[Table | None, Given | None]:
    """The rows, and what is given outright. Where there are both, they have the same objects."""
    if not source.objects:
        raise InputError("There are no objects to approximate. Give a source that has some.")
    if space is None:
        return (source, None) if isinstance(source, Table) else (None, source)
    if isinstance(source, Table) or source.sets is None:
        raise InputError(
            f"{option('space')} gives a crisp ontology its similarity, and this source is a table or a space itself. "
            f"Leave {option('space')} out, or approximate an OWL or SKOS file, a file of sets or a stored ontology."
        )
    if isinstance(space, Table):
        return space, over(source, space.objects, None)
    if space.neighbours is None:
        raise InputError('The space has no "neighbours". Give a table, or a JSON file that lists them.')
    return None, over(source, space.objects, space.neighbours)
