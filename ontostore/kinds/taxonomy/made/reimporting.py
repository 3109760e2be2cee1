"""A later release of an imported vocabulary, under the edits that curators made in the earlier one."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from msgspec import structs

from ontostore.errors import InputError
from ontostore.hierarchy.curated import Curated
from ontostore.kinds.taxonomy import assembling
from ontostore.kinds.taxonomy.made.assembling import with_filings_of
from ontostore.kinds.taxonomy.made.model import MadeTaxonomy
from ontostore.kinds.taxonomy.made.stated import Made, Stated
from ontostore.kinds.taxonomy.model import Taxonomy
from ontostore.model.concept_words import SINGLE, Edit, edits_between
from ontostore.prepare import concat_tables, take_rows
from ontostore.text.formatting import counted, listed


class Reimport:
    """Where both have changed one thing, the curator's edit stays, and `conflicts` has a sentence for it."""

    def __init__(self, earlier: Curated[MadeTaxonomy], later: MadeTaxonomy) -> None:
        assert earlier.model.vocabulary and later.vocabulary
        self._earlier, self._old, self._new = earlier, earlier.model.vocabulary, later.vocabulary
        self.conflicts: list[str] = []
        rules, stated = self._rules(later), earlier.model.stated
        made, parents = {id: each for id, each in stated.made.items() if id not in self._new}, dict(stated.parents)
        self._rescued = [id for id in self._in_use(rules) if id in self._old and id not in self._new]
        for id in self._rescued:
            made[id] = Made(self._old.labels[self._old.places[id]], self._old.entry(id).iri)
            parents.setdefault(id, self._old.parents_of(id))
            if earlier.has(id):
                self.conflicts.append(f"{self._name(id)} is no longer in the source. It stays, as you have used it.")
        for id in filter(self._new.__contains__, stated.parents):
            was, now = (set(each.parents_of(id)) for each in (self._old, self._new))
            if now == set(parents[id]):
                del parents[id]
            elif now != was:
                theirs = listed([repr(self._new.labels[self._new.places[each]]) for each in sorted(now)]) or "the top"
                self.conflicts.append(
                    f"{self._name(id)} stays where you moved it. The source now has it under {theirs}."
                )
        newly = {self._new.ids[each] for each in self._new.deprecated} - {
            self._old.ids[each] for each in self._old.deprecated
        }
        revived = set(stated.revived).union(newly.intersection(rules.ids))
        for id in filter(earlier.has, sorted(newly.intersection(self._in_use(rules)))):
            fate = "It stays, as it has a rule of yours." if id in revived else "`curate retire --undo` brings it back."
            self.conflicts.append(f"{self._name(id)}, which you have used, is now deprecated. {fate}")
        stated = structs.replace(stated, made=made, parents=parents, revived=tuple(sorted(revived)))
        stated = structs.replace(stated, namespace=stated.namespace or self._new.namespace)
        self.model = self._without_new_circles(rules, with_filings_of(stated, rules.table))
        self.edits = list(self._word_edits())

    @property
    def notes(self) -> list[str]:
        count = len(self.conflicts)
        heading = f"{counted(count, 'edit')} of yours {'conflicts' if count == 1 else 'conflict'} with this release:"
        old, new = set(self._earlier.model.ids), set(self.model.ids)
        change = f"This release adds {counted(len(new - old), 'concept')}, and removes {len(old - new):,}."
        return [change] * (old != new) + [heading] * bool(count) + [f"  {each}" for each in self.conflicts]

    def _without_new_circles(self, rules: Taxonomy, stated: Stated) -> MadeTaxonomy:
        """Where the source's move and a curator's would make a circle together, the source's is left out."""
        model, ours = MadeTaxonomy.of(rules, self._new, stated), {*stated.parents, *rules.ids}
        circles = ([model.ids[each] for each in circle] for circle in model.circles)
        held = {
            id: was
            for circle in filter(ours.intersection, circles)
            for id in circle
            if id not in stated.parents and (was := self._old.parents_of(id)) != self._new.parents_of(id)
        }
        self.conflicts += [
            f"{self._name(id)} stays where it was. With your edits, its new place makes a circle." for id in held
        ]
        return (
            self._without_new_circles(rules, structs.replace(stated, parents=stated.parents | held)) if held else model
        )

    def _name(self, id: str) -> str:
        return (
            repr(self._earlier.names_at(np.array([self._earlier.model.numbers[id]]))[1][0])
            if self._earlier.has(id)
            else id[:8]
        )

    def _rules(self, later: MadeTaxonomy) -> Taxonomy:
        """With the file's rows if it is a catalogue. Otherwise rows that were added stay, beside the source's own."""
        old, table, recipe = self._earlier.model.rules, later.table, later.recipe
        if self._new.form != "filed" and not old.schema.is_open:
            names = set(old.objects)
            new = np.array([row for row, name in enumerate(table.objects) if name not in names], np.int64)
            if not len(new):
                return old
            table, recipe = concat_tables(old.table, take_rows(table, new)), old.recipe
        for each in (each for rule in old.rules for each in rule if table.schema.kinds.get(each.column) != each.kind):
            raise InputError(
                f"A rule of {self._earlier.reference} tests the column {each.column!r}, which this file lacks or has "
                "with another type. Give the rows with `update`, or import under another name."
            )
        return assembling.refiled(replace(old, recipe=recipe), table, np.full(len(table.objects), -1))

    def _in_use(self, rules: Taxonomy) -> list[str]:
        stated, filed = self._earlier.model.stated, rules.table.filed
        used = {*self._earlier.reworded, *rules.ids, *stated.parents, *stated.retired, *(filed.words if filed else ())}
        used |= {id for own in (*stated.parents.values(), *stated.filings.values()) for id in own}
        return sorted(used.union(filter(None, (each.successor for each in stated.retired.values()))))

    def _word_edits(self) -> Iterator[Edit]:
        """What keeps the curators' words true over the new source's."""
        earlier = self._earlier
        for id in self._rescued:
            yield from edits_between(id, earlier.curation.words.get(id, {}), earlier.words[id])
        for id in (id for id in earlier.reworded if id in self._old and id in self._new):
            own = [(field, lang) for field, texts in earlier.curation.words.get(id, {}).items() for lang in texts]
            for field, lang in dict.fromkeys([*own, *sorted(earlier.curation.erased.get(id, ()))]):
                was, ours, now = (
                    each[id].get(field, {}).get(lang, ()) for each in (self._old, earlier.words, self._new)
                )
                if field not in SINGLE:
                    kept = [text for text in now if text in ours or text not in was]
                    yield Edit(
                        id, field, lang, tuple(dict.fromkeys([*kept, *(text for text in ours if text not in was)]))
                    )
                elif ours == was:
                    yield Edit(id, field, lang, now)
                elif now not in (was, ours):
                    theirs = f"now has {now[0]!r}" if now else "has taken it away"
                    self.conflicts.append(
                        f"{self._name(id)} keeps your {field}{f' ({lang})' * bool(lang)}. The source {theirs}."
                    )
