"""From a table or a context to a taxonomy."""

from collections.abc import Iterable
from typing import Unpack

from msgspec.structs import replace

from ontostore.api.cypher import fetched
from ontostore.api.ontology import Ontology
from ontostore.api.origin import origin_of
from ontostore.api.sources import FileOptions, RecipeSource, TableSource, read_for_crisp, recipe_with
from ontostore.errors import InputError, option
from ontostore.kinds.taxonomy.assembling import learnt
from ontostore.kinds.taxonomy.learn import check_max_concepts
from ontostore.prepare import describe_columns
from ontostore.prepare.contexts import as_table
from ontostore.text.names import split_names


def taxonomy(
    source: TableSource,
    *,
    id: str | None = None,
    label: str | None = None,
    ignore: Iterable[str] = (),
    recipe: RecipeSource = None,
    by: Iterable[str] = (),
    max_concepts: int | None = None,
    **reading: Unpack[FileOptions],
) -> Ontology:
    """A small hierarchy of concepts that are each defined by a rule, in memory.

    - `source` is the path of a file, a pandas or polars frame, a boolean array, or a `Cypher` query.
    - `id` is the column that names the rows, and is found if you leave it out. `label` is a column to predict, and
      `ignore` has the columns to leave out.
    - `recipe` is the path of a TOML file, or a mapping of the same shape. The other arguments prevail over it.
    - `by` has the columns to split by first. `max_concepts` counts the top; without it there are at most 60,
      unless the table's own hierarchy has more.
    - `reading` is any of `encoding`, `format`, `header`, `pairs`, `fill_down`, `skip_remarks`, `merge_by`,
      `quotes` and `class_`. They say how to read a file, like the command's options.

    It raises `InputError` if the source cannot be read, or could mean two things, and `TooLargeError` past a limit.

    >>> ontostore.taxonomy("examples/instruments.csv", by=["action"], max_concepts=4).labels
    ['everything', 'blown', 'struck', 'plucked']
    """
    check_max_concepts(max_concepts)
    max_concepts = max_concepts and int(max_concepts)  # A grid search gives numpy's.
    settled = recipe_with(recipe, reading, id=id, label=label, ignore=ignore)
    data, settled, notes = read_for_crisp(source := fetched(source), settled, reading.get("format"))
    table, asked = as_table(data), settled.taxonomy
    if not table.objects:
        raise InputError("There are no objects to group. Give a source that has some.")
    columns = split_names([by] if isinstance(by, str) else by, [column.name for column in table.columns])
    settled = replace(
        settled, taxonomy=replace(asked, by=tuple(columns) or asked.by, max_concepts=max_concepts or asked.max_concepts)
    )
    if len((model := learnt(table, settled, notes=notes)).rules) == 1 and settled.taxonomy.max_concepts != 1:
        notes.append(
            f"No split says more than chance would, so there is only the top. To split by a column anyway, name it "
            f"with {option('by')}."
        )
    elif loose := model.outside:
        verb = "is" if loose == 1 else "are"
        notes.append(
            f"{loose:,} of the {len(table.objects):,} objects {verb} in no concept of the main tree below the top."
        )
    return Ontology(model, origin_of("taxonomy", source, recipe), [*describe_columns(table), *notes]).read_from(source)
