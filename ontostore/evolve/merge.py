"""Joining two ontologies. Objects of one name are one object; numbered objects are never taken for each other."""

from dataclasses import replace

import numpy as np

from ontostore.errors import InputError, TooLargeError, option
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Closed
from ontostore.hierarchy.curated import Curated
from ontostore.kinds import kind_named
from ontostore.model.context import Context
from ontostore.model.objects import Used, shared_objects
from ontostore.model.recipe import Recipe
from ontostore.model.sets import Sets
from ontostore.model.table import Column, Table, level_of
from ontostore.model.version import SizeOptions
from ontostore.prepare import concat_tables, take_rows
from ontostore.prepare.contexts import concat_contexts
from ontostore.text.tokens import STEP


def merged(first: Curated[Hierarchy], second: Curated[Hierarchy], size: SizeOptions, used: Used) -> Hierarchy:
    try:
        data = _Pair(first, second, used).data()
        return kind_named(first.model.kind).merge(first, second, data, size)
    except TooLargeError:
        raise
    except InputError as error:
        raise InputError(f"Cannot merge {first.reference} and {second.reference}: {error}") from None


class _Pair:
    def __init__(self, first: Curated[Hierarchy], second: Curated[Hierarchy], used: Used) -> None:
        self._first, self._second = first, second
        self._newcomers = first.model.objects.newcomers(second.model.objects, used)

    def _disagreement(self, name: str, subject: str, ours: str, theirs: str) -> InputError:
        return InputError(
            f"they disagree about {name!r}, whose {subject!r} is {ours} in {self._first.reference} and {theirs} in "
            f"{self._second.reference}. Correct one of them, or rename that object."
        )

    def data(self) -> Context | Table:
        ours, theirs = self._first.model, self._second.model
        if ours.kind != theirs.kind:
            raise InputError(f"one is {ours.noun} and the other {theirs.noun}.")
        if not (ours.data and theirs.data):
            raise InputError("merging joins rows, and one was not made from a table.")
        shared = {*ours.attributes, *ours.schema.columns} & {*theirs.attributes, *theirs.schema.columns}
        if not (
            shared or (ours.given_words and theirs.given_words) or len(shared_objects(ours.objects, theirs.objects)[0])
        ):
            raise InputError(f"they share no attributes and no named objects. To match rows, give an {option('id')}.")
        if ours.table and theirs.table:
            return self._table(ours.table, theirs.table)
        # A context has no columns to join, so the result is a context too.
        assert isinstance(ours, Closed) and isinstance(theirs, Closed)
        return self._context(ours.crosses, theirs.crosses)

    def _context(self, ours: Context, theirs: Context) -> Context:
        joined = concat_contexts(ours, theirs, self._newcomers)
        kept, repeated = shared_objects(ours.objects, theirs.objects)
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
        return replace(joined, objects=joined.objects.take(remaining), rows=rows)

    def _table(self, ours: Table, theirs: Table) -> Table:
        labels = {table.schema.label for table in (ours, theirs)} - {None}
        if len(labels) > 1 or labels & {column.name for table in (ours, theirs) for column in table.columns}:
            raise InputError(f"they have different label columns. Build both with one {option('label')}.")
        joined = concat_tables(ours, _spelt_like(theirs, ours, self._first.model.recipe), self._newcomers)
        kept, repeated = shared_objects(ours.objects, theirs.objects)
        for column in joined.with_label:
            known, other_known = ~column.missing[kept], ~column.missing[repeated]
            for clash in np.flatnonzero(known & other_known & (column.values[kept] != column.values[repeated]))[:1]:
                values = _text(column, kept[clash]), _text(column, repeated[clash])
                raise self._disagreement(ours.objects[kept[clash]], column.name, *values)
            column.values[kept[~known]] = column.values[repeated[~known]]
        if filed := joined.filed:
            items, levels = [*filed.level_items, []], {level: code for code, level in enumerate(filed.levels)}
            for one, other in zip(kept.tolist(), repeated.tolist(), strict=True):
                if level := level_of(items[filed.values[one]] + items[filed.values[other]]):
                    filed.values[one] = levels.setdefault(level, len(levels))
            joined = replace(joined, filed=replace(filed, levels=tuple(levels)))
        return take_rows(joined, np.delete(np.arange(len(joined.objects)), repeated))


def _spelt_like(theirs: Table, ours: Table, recipe: Recipe) -> Table:
    """`Red` beside a stored `red` is that word, as it would be in `add`."""

    def respelt(column: Column) -> Column:
        stored = ours.schema.spellings.get(column.name)
        if not (stored and stored.words) or recipe.column(column.name).exact:
            return column
        known, alike = set(stored.words), {word.casefold(): word for word in stored.words}

        def spelt(word: str) -> str:
            if word in known or word.casefold() in alike:
                return word if word in known else alike[word.casefold()]
            above, step, last = word.rpartition(STEP)
            return spelt(above) + step + last if column.kind == "path" and above else word

        return column.respelt(spelt)

    return replace(theirs, columns=tuple(map(respelt, theirs.columns)), label=theirs.label and respelt(theirs.label))


def _text(column: Column, row: int) -> str:
    text = column.text(column.values[row])
    return repr(text if len(text) <= 200 else f"{text[:200]}…") if column.levels else text
