"""All the concepts that a taxonomy knows of, retired ones included, with what is stated of each.

Here a concept goes by its *place*: those of the source first, then the top and the others with rules, then the rest.
"""

from collections.abc import Iterable, Mapping
from functools import cached_property

import numpy as np

from ontostore.kinds.taxonomy.made.stated import Stated
from ontostore.kinds.taxonomy.model import Taxonomy
from ontostore.model.sets import Array, Sets
from ontostore.model.vocabulary import Vocabulary


def _with(sets: Sets, changed: Mapping[int, Iterable[int]]) -> Sets:
    """With other members for some of the sets."""
    if not changed:
        return sets
    keys = np.array([owner << 32 | member for owner, members in changed.items() for member in members], np.int64)
    return Sets.from_keys(np.append(sets.keys[~np.isin(sets.owners, list(changed))], keys), len(sets))


class Register:
    def __init__(self, rules: Taxonomy, vocabulary: Vocabulary | None, stated: Stated) -> None:
        self._rules, self._vocabulary, self._stated = rules, vocabulary, stated
        self._imported = vocabulary.places if vocabulary else {}
        labels = dict(zip(rules.ids, rules.labels, strict=True)) | {id: own.label for id, own in stated.made.items()}
        labels = {id: label for id, label in labels.items() if id not in self._imported}
        self.top = len(self._imported)
        self._others = {id: place for place, id in enumerate(labels, self.top)}
        self.ids = [*(vocabulary.ids if vocabulary else ()), *labels]
        self.labels = [*(vocabulary.labels if vocabulary else ()), *labels.values()]

    def place(self, id: str | None) -> int | None:
        return self._others.get(id or "", self._imported.get(id or ""))

    def places(self, ids: Iterable[str]) -> list[int]:
        """A learnt concept that is named may be gone."""
        return [place for place in map(self.place, ids) if place is not None]

    @cached_property
    def of_rules(self) -> Array:
        return np.array(self.places(self._rules.ids), np.int64)

    @cached_property
    def retired(self) -> dict[int, int | None]:
        """With their successors."""
        stated, revived = self._stated, set(self.places(self._stated.revived))
        deprecated = self._vocabulary.deprecated if self._vocabulary else {}
        own = ((self.place(id), self.place(each.successor)) for id, each in stated.retired.items())
        return {place: to for place, to in deprecated.items() if place not in revived} | {
            place: to for place, to in own if place is not None
        }

    @cached_property
    def is_live(self) -> Array:
        return ~np.isin(np.arange(len(self.ids)), list(self.retired))

    @cached_property
    def _links(self) -> Sets:
        stated, imported = self._stated, [self._vocabulary.parents] if self._vocabulary else []
        own = stated.parents | {id: each.above for id, each in stated.retired.items()}
        changed = {place: self.places(ids) for id, ids in own.items() if (place := self.place(id)) is not None}
        return _with(Sets.chained([*imported, Sets.empty(len(self._others))]), changed)

    def _standing_in(self, *, successors: bool) -> Sets:
        """For each concept: itself or, if it is retired, the live ones above it, or else its successor."""

        def live(start: int, successors: bool) -> set[int]:
            seen, waiting = set[int](), [start]
            while waiting:
                if (place := waiting.pop()) not in seen:
                    seen.add(place)
                    if place in self.retired:
                        after = self.retired[place] if successors else None
                        waiting += self._links[place].tolist() if after is None else [after]
            return {place for place in seen if place not in self.retired}

        found = {place: live(place, successors) or live(place, False) for place in self.retired}
        return _with(Sets.singles(np.arange(len(self.ids))), found)

    @cached_property
    def stated_parents(self) -> Sets:
        """Of the live concepts, and without the top."""
        links = self._links.through(self._standing_in(successors=False)) if self.retired else self._links
        return links.keeping(self.is_live[links.owners] & (links.members != self.top))

    @cached_property
    def all_parents(self) -> Sets:
        """With those that the rules imply."""
        implied = self._rules.parents.keeping(self._rules.parents.members > 0)
        keys = self.of_rules[implied.owners] << 32 | self.of_rules[implied.members]
        return self.stated_parents | Sets.from_keys(keys, len(self.ids)) if len(keys) else self.stated_parents

    @cached_property
    def filings(self) -> Sets:
        """For each object: where its column, the source and curators have filed it."""
        table, by_hand = self._rules.table, self._stated.filings
        count, imported = len(table.objects), self._vocabulary.objects if self._vocabulary else {}
        filed = Sets.empty(count)
        if not (table.filed or imported or by_hand):
            return filed
        if table.filed:
            filed = Sets.of([(), *map(self.places, table.filed.level_items)]).take(table.filed.values + 1)
        rows = {name: row for row, name in enumerate(table.objects)} if imported or by_hand else {}

        def listed(places: Mapping[str, Iterable[int]]) -> Sets:
            return _with(Sets.empty(count), {rows[name]: own for name, own in places.items() if name in rows})

        added, removed = (
            listed({name: self.places(id for id in own if own[id] is way) for name, own in by_hand.items()})
            for way in (True, False)
        )
        filed = (filed | listed({name: own for name, (_, own) in imported.items()}) | added) - removed
        filed = filed.through(self._standing_in(successors=True)) - removed if self.retired else filed
        return filed.keeping(filed.members != self.top)
