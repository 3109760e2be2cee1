"""Joining two ontologies. Objects of one name are one object; numbered objects are never taken for each other."""

from dataclasses import replace

import numpy as np
from msgspec import structs

from ontostore.api.build import lattice_of
from ontostore.api.curation import names_for
from ontostore.api.growing import concat_contexts, rebuilt, resized
from ontostore.api.ontology import Ontology
from ontostore.api.stored import StoredOntology
from ontostore.errors import InputError
from ontostore.model.context import Context
from ontostore.model.lattice import Lattice
from ontostore.model.objects import is_identity
from ontostore.model.ontology import Model
from ontostore.model.recipe import Recipe
from ontostore.model.scaling import Scaling
from ontostore.model.sets import Array, Sets
from ontostore.model.table import TAG_SEPARATOR, Column, Table
from ontostore.model.version import Origin, SizeOptions
from ontostore.model.writing import date_text, in_reading_order, number_text
from ontostore.prepare import concat_tables, extend_scaling, take_rows


def merged(
    first: StoredOntology, second: StoredOntology, min_support: int | str | None, max_concepts: int | None
) -> Ontology:
    size = resized(first, min_support, max_concepts)
    pair = _Pair(first, second)
    ours, theirs = first.model, second.model
    model: Model
    if isinstance(ours, Lattice) and isinstance(theirs, Lattice):
        model = pair.lattice(ours, theirs, size)
    elif ours.kind != theirs.kind:
        raise pair.refusal("one is a lattice and the other an approximate ontology")
    elif not (ours.table and theirs.table):
        raise pair.refusal("approximate ontologies are rebuilt from their rows, and one was not made from a table")
    elif set(ours.table.schema.columns) != set(theirs.table.schema.columns):
        odd = sorted({column.name for column in set(ours.table.schema.columns) ^ set(theirs.table.schema.columns)})
        raise pair.refusal(f"their columns differ in name or type ({', '.join(odd)}). Build both with one recipe")
    elif _settings(ours) != _settings(theirs):
        raise pair.refusal("their recipes, methods or strictness differ. Build both with one recipe")
    else:
        model = rebuilt(ours, pair.table(ours.table, theirs.table), size)
    origin = Origin("merge", based_on=(first.reference, second.reference), size_options=size)
    return Ontology(model, origin, names=names_for(second.graph, model) | names_for(first.graph, model))


def _settings(model: Model) -> object:
    """All that shapes an approximate ontology. How its file was spelt does not."""
    assert not isinstance(model, Lattice)
    recipe = model.recipe
    return model.method, model.strict, recipe.label, recipe.columns, recipe.similarity, recipe.knowledge


class _Pair:
    def __init__(self, first: StoredOntology, second: StoredOntology) -> None:
        self._first, self._second = first.reference, second.reference
        self._recipe = first.model.recipe

    def refusal(self, reason: str) -> InputError:
        return InputError(f"Cannot merge {self._first} and {self._second}: {reason}.")

    def _disagreement(self, name: str, subject: str, ours: str, theirs: str) -> InputError:
        return self.refusal(
            f"they disagree about {name!r}, whose {subject!r} is {ours} in {self._first} and {theirs} in "
            f"{self._second}. Correct one of them, or rename that object"
        )

    def lattice(self, ours: Lattice, theirs: Lattice, size: SizeOptions) -> Lattice:
        shares_attributes = not set(ours.context.attributes).isdisjoint(theirs.context.attributes)
        shares_columns = bool(
            ours.table and theirs.table and set(ours.table.schema.columns) & set(theirs.table.schema.columns)
        )
        if not (shares_attributes or shares_columns or len(_shared(ours.context, theirs.context)[0])):
            raise self.refusal("they share no attributes and no named objects. Build them with --id to match rows")
        if not (ours.table and theirs.table and ours.scaling and theirs.scaling):
            # A context has no columns to join, so the result is a context too.
            return lattice_of(self._context(ours.context, theirs.context), None, Recipe(), size)
        table = self.table(ours.table, theirs.table)
        recipe = structs.replace(
            ours.recipe, label=table.schema.label, columns=theirs.recipe.columns | ours.recipe.columns
        )
        # A column that both have keeps the first one's cuts.
        scaled = ours.scaling.by_column()
        added = tuple(attribute for attribute in theirs.scaling.attributes if attribute.column not in scaled)
        return lattice_of(table, extend_scaling(Scaling(ours.scaling.attributes + added), table, recipe), recipe, size)

    def _context(self, ours: Context, theirs: Context) -> Context:
        joined = concat_contexts(ours, theirs)
        kept, repeated = _shared(ours, theirs)
        both = np.isin(joined.attributes, list(set(ours.attributes) & set(theirs.attributes)))
        for having, lacking, answers in ((kept, repeated, ("yes", "no")), (repeated, kept, ("no", "yes"))):
            extra = joined.rows.take(having).minus(joined.rows, lacking)
            for clash in np.flatnonzero(both[extra.members])[:1].tolist():
                name = ours.objects[kept[extra.owners[clash]]]
                raise self._disagreement(name, joined.attributes[extra.members[clash]], *answers)
        remaining = np.delete(np.arange(len(joined.objects)), repeated)
        place = np.zeros(len(joined.objects), np.int64)
        place[remaining] = np.arange(len(remaining))
        place[repeated] = kept
        crosses = np.unique(place[joined.rows.owners] << 32 | joined.rows.members)
        rows = Sets.from_pairs(crosses >> 32, crosses.astype(np.int32), len(remaining))
        return replace(joined, objects=[joined.objects[each] for each in remaining.tolist()], rows=rows)

    def table(self, ours: Table, theirs: Table) -> Table:
        labels = {table.schema.label for table in (ours, theirs)} - {None}
        if len(labels) > 1 or labels & {column.name for table in (ours, theirs) for column in table.columns}:
            raise self.refusal("they have different label columns. Build both with one --label")
        joined = concat_tables(ours, _spelt_like(theirs, ours, self._recipe))
        kept, repeated = _shared(ours, theirs)
        for column in filter(None, (*joined.columns, joined.label)):
            known, other_known = ~column.missing[kept], ~column.missing[repeated]
            for clash in np.flatnonzero(known & other_known & (column.values[kept] != column.values[repeated]))[:1]:
                values = _text(column, kept[clash]), _text(column, repeated[clash])
                raise self._disagreement(ours.objects[kept[clash]], column.name, *values)
            column.values[kept[~known]] = column.values[repeated[~known]]
        return take_rows(joined, np.delete(np.arange(len(joined.objects)), repeated))


def _spelt_like(theirs: Table, ours: Table, recipe: Recipe) -> Table:
    """`Red` beside a stored `red` is that word, as it would be in `add`."""

    def respelt(column: Column) -> Column:
        stored = ours.schema.spellings.get(column.name)
        if stored is None or recipe.column(column.name).exact:
            return column
        words = {word.casefold(): word for word in stored.words}
        levels = (
            in_reading_order({word if word in stored.words else words.get(word.casefold(), word) for word in cell})
            for cell in (level.split(TAG_SEPARATOR) for level in column.levels)
        )
        return replace(column, levels=tuple(map(TAG_SEPARATOR.join, levels)))

    return replace(theirs, columns=tuple(map(respelt, theirs.columns)), label=theirs.label and respelt(theirs.label))


def _shared(ours: Context | Table, theirs: Context | Table) -> tuple[Array, Array]:
    """Where the objects that both have are, among our rows followed by theirs."""
    places = {name: place for place, name in enumerate(ours.objects) if is_identity(ours, name)}
    pairs = [
        (places[name], place)
        for place, name in enumerate(theirs.objects, len(ours.objects))
        if name in places and is_identity(theirs, name)
    ]
    kept, repeated = np.array(pairs, np.int64).reshape(-1, 2).T
    return kept, repeated


def _text(column: Column, row: int) -> str:
    value = column.values[row]
    if column.kind == "cross":
        return "yes" if value else "no"
    if column.kind in ("number", "date"):
        return number_text(value) if column.kind == "number" else date_text(value)
    return repr(column.levels[value].replace(TAG_SEPARATOR, ", "))
