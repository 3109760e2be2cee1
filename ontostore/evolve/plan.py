"""A curator's changes to words and shape, gathered so that all take effect or none does."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ontostore.errors import InputError
from ontostore.evolve.identity import settled_ids
from ontostore.evolve.terms import check_distinct
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.curated import Curated
from ontostore.kind import Reshaping
from ontostore.kinds import kind_named
from ontostore.model.concept_words import Edit, Field, Words, all_texts, checked_edit, edited, preferred
from ontostore.model.curation import Curation, Gone, Term
from ontostore.text.names import clean_name

_ERRORS_SHOWN = 30

# Names where a change was asked for, such as a line of a file. It is called only for an error that is shown.
Place = Callable[[], str] | None


class _Rewording(NamedTuple):
    concept: int
    field: Field
    lang: str | None
    # The new texts, from the concept's words as they are when the catalogue is locked.
    texts: Callable[[Words], str | Iterable[str]]
    place: Place


@dataclass(frozen=True)
class Outcome:
    after: Curated[Hierarchy]  # as it would be
    ids: dict[int, str | None]  # of the concepts that the plan touches; None for a retired one
    successors: dict[str, str]
    editor: Callable[[Curated[Hierarchy]], list[Edit]]


class Plan:
    """Concepts go by their numbers. A new one gets the next."""

    def __init__(self, curated: Curated[Hierarchy]) -> None:
        self.curated = curated
        self._rewordings: list[_Rewording] = []
        self._reshaped: dict[int, Place] = {}  # with the place that asked for it
        self._successors: dict[int, tuple[str, Place]] = {}
        self._new_labels: dict[str, int] = {}
        self._place: Place = None
        self._errors: list[str] = []

    @property
    def has_room_for_errors(self) -> bool:
        return len(self._errors) < _ERRORS_SHOWN

    @contextmanager
    def at(self, place: Place) -> Iterator[None]:
        """Errors within are gathered under the name of a place. Without one they are raised."""
        self._place = place
        try:
            yield
        except InputError as error:
            if not place:
                raise
            self._errors.append(f"{place()}: {error}" if self.has_room_for_errors else "")
        finally:
            self._place = None

    @cached_property
    def shape(self) -> Reshaping:
        model = self.curated.model
        if (reshaping := kind_named(model.kind).reshaping) is None:
            raise InputError(
                f"{self.curated.reference} is {model.noun}, whose concepts follow from its rows. Only a taxonomy has "
                "rules to add, change or retire; make one with `ontostore taxonomy`."
            )
        return reshaping(self.curated)

    def add(self, label: str, where: str | Iterable[str], under: int = 0, lang: str | None = None) -> int:
        if not (label := clean_name(label)):
            raise InputError("A new concept needs a label.")
        concept = self._new_labels[label] = self.shape.add(label, self.shape.parsed(where, under))
        self._reshaped[concept] = self._place
        self.reword(concept, "label", lang, lambda _: label)
        return concept

    def change_rule(self, concept: int, where: str | Iterable[str], under: int = 0) -> None:
        self.shape.change(concept, self.shape.parsed(where, under))
        self._reshaped[concept] = self._place

    def retire(self, concept: int, successor: str | None = None) -> None:
        self.shape.change(concept, None)
        self._reshaped[concept] = self._place
        if successor:
            self._successors[concept] = successor, self._place

    def reword(
        self, concept: int, field: Field, lang: str | None, texts: Callable[[Words], str | Iterable[str]]
    ) -> None:
        self._rewordings.append(_Rewording(concept, field, lang, texts, self._place))

    def outcome(self) -> Outcome:
        model, ids = self._new_shape()
        successors = {}
        for concept, (text, place) in self._successors.items():
            with self.at(place):
                successor = self._new_labels.get(clean_name(text)) or self.curated.number_of(text)
                if not (successor and (id := ids.get(successor, self.curated.model.ids[0]))):
                    raise InputError(f"{text!r} is the top or is retired too, so it cannot take a concept's place.")
                successors[self.curated.model.ids[concept]] = id

        def edit_of(rewording: _Rewording, curated: Curated[Hierarchy]) -> Edit:
            concept, field, lang, texts, _ = rewording
            id = ids[concept] or self.curated.model.ids[concept]
            own = curated.curation.words.get(id, {})
            return checked_edit(id, field, lang, texts(own), all_texts(own, field))

        words, edits = dict(self.curated.curation.words), []
        for rewording in self._rewordings:
            with self.at(rewording.place):
                edit = edit_of(rewording, self.curated)
                words[edit.concept] = edited(words.get(edit.concept, {}), edit)
                edits += [(edit, rewording.place)] if ids[rewording.concept] else []
        terms = tuple(Term(id, id, 0, None, own) for id, own in words.items() if own)
        gone = {id: Gone(0, id, "", successor) for id, successor in successors.items()}
        after = Curated(model, Curation(terms, gone), self.curated.reference)
        # A changed rule brings a new generated label, which may be a curator's name for another concept.
        for concept, place in self._reshaped.items():
            if (id := ids[concept]) and not preferred(words.get(id, {}), "label"):
                edits.append((Edit(id, "label", "", ()), place))
        for edit, place in edits:
            with self.at(place):
                check_distinct(after, [edit])
        self._refuse_if_wrong()
        living = [each for each in self._rewordings if ids[each.concept]]
        return Outcome(after, ids, successors, lambda curated: [edit_of(each, curated) for each in living])

    def _new_shape(self) -> tuple[Hierarchy, dict[int, str | None]]:
        model = self.curated.model
        if not (self._reshaped and self.shape.changes_anything):
            touched = list({*self._reshaped, *(each.concept for each in self._rewordings)})
            return model, dict(zip(touched, model.names_at(np.array(touched, np.int64))[0], strict=True))
        known = len(self._errors)
        for concept, place in self._reshaped.items():
            with self.at(place):
                self.shape.check_distinct(concept)
        if len(self._errors) > known:
            self._refuse_if_wrong()
        reshaped, ids = self.shape.result()
        staying = {reshaped.numbers[id]: id for id in ids[: len(model.ids)] if id}
        settled = settled_ids(self.curated, reshaped, staying)
        return reshaped.with_ids(settled), {each: id and settled[reshaped.numbers[id]] for each, id in enumerate(ids)}

    def _refuse_if_wrong(self) -> None:
        if errors := self._errors:
            more = [f"and {len(errors) - _ERRORS_SHOWN:,} more"] if len(errors) > _ERRORS_SHOWN else []
            raise InputError("\n  ".join(["Nothing was changed.", *errors[:_ERRORS_SHOWN], *more]))
