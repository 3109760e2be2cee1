"""From the cells that say where rows are filed to the ids of those concepts."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ontostore.errors import InputError, NotFoundError
from ontostore.evolve.plan import reshaping_of
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Stating
from ontostore.hierarchy.curated import Curated
from ontostore.model.table import FILED, Table, column_of, level_of
from ontostore.model.vocabulary import path_id
from ontostore.text.formatting import counted, listed
from ontostore.text.names import names_in
from ontostore.text.tokens import STEP, path_of

_SHOWN = 10


def with_filed_ids(curated: Curated[Hierarchy], rows: Table) -> tuple[Hierarchy, Table]:
    """The model, with any concepts that new paths make, and the rows with ids in the place of their cells."""
    if rows.filed is None:
        return curated.model, rows
    finder, filed = _Finder(curated), rows.filed
    levels = [level_of(id for cell in cells for id in finder.ids_in(cell)) for cells in filed.level_items]
    if finder.unknown:
        firsts = {
            name: rows.objects[int(np.argmax(filed.values == code))]
            for name in list(finder.unknown)[:_SHOWN]
            for code in [next(code for code, level in enumerate(filed.levels) if name in level)]
        }
        lines = [f"{rows.schema.filed_in} of {firsts[name]!r}: {finder.unknown[name]()}" for name in firsts]
        lines += [f"and {len(finder.unknown) - _SHOWN:,} more"] * (len(finder.unknown) > _SHOWN)
        raise NotFoundError(
            "\n  ".join(["Nothing was changed. Correct these cells, or add the concepts with `curate add`.", *lines])
        )
    notes = (*rows.notes, *finder.notes())
    model = finder.shape.result() if finder.shape.changes_anything else curated.model
    return model, replace(rows, filed=column_of(FILED, "tags", levels, filed.values), notes=notes)


class _Finder:
    def __init__(self, curated: Curated[Hierarchy]) -> None:
        self._curated, self.shape, model = curated, reshaping_of(curated), curated.model
        self._gone = model.gone if isinstance(model, Stating) else {}
        self._grows = bool(model.vocabulary and model.vocabulary.form == "filed")
        self._found: dict[str, list[str]] = {}
        self._made: dict[str, tuple[int, str]] = {}  # by id: the number and the path
        self._retired: dict[str, None] = {}
        self.unknown: dict[str, Callable[[], InputError]] = {}

    def _named(self, name: str) -> list[str]:
        """A path means the concept that it once made, though that may have been renamed, moved or retired since."""
        if name not in self._found:
            curated, model = self._curated, self._curated.model
            known = [id for id in (path_id(path_of(name).split(STEP)), name) if curated.has(id) or id in self._gone]
            self._found[name] = (
                known[:1]
                or [model.ids[each] for each in curated.named(name)]
                or [each.concept for each in curated.gone_named(name, self._gone)]
            )
        return self._found[name]

    def ids_in(self, cell: str) -> list[str]:
        found = (self._id_of(name) for name in names_in(cell, self._named))
        return [id for id in found if id and id != self.shape.ids[0]]

    def _id_of(self, name: str) -> str | None:
        curated, ids = self._curated, self._named(name)
        if not ids and self._grows and path_of(name):
            return self.shape.ids[self._made_from(path_of(name).split(STEP))]
        if len(ids) != 1:
            numbers = [curated.model.numbers[id] for id in ids if curated.has(id)]
            self.unknown[name] = lambda: curated.ambiguous(name, numbers) if numbers else curated.unknown(name)
            return None
        if ids[0] in self._gone:
            self._retired[name] = None
            return ids[0]
        return self.shape.keep(curated.model.numbers[ids[0]])

    def _made_from(self, labels: list[str]) -> int:
        curated, path = self._curated, STEP.join(labels)
        if len(ids := self._named(path)) == 1:
            return curated.model.numbers.get(curated.successor(ids[0]) or "", 0)
        if (id := path_id(labels)) not in self._made:
            parents = [self._made_from(labels[:-1])] if len(labels) > 1 else []
            self._made[id] = self.shape.add(labels[-1], None, id), path
            self.shape.move(self._made[id][0], parents)
        return self._made[id][0]

    def notes(self) -> list[str]:
        made, retired = [repr(path) for _, path in self._made.values()], list(map(repr, self._retired))
        return [
            *[f"Made {counted(len(made), 'concept')} for new paths: {listed(made)}."] * bool(made),
            *[f"Retired concepts pass their objects on to a successor, or else to their parents: {listed(retired)}."]
            * bool(retired),
        ]
