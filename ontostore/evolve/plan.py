"""A curator's changes to words and shape, gathered so that all take effect or none does."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from ontostore.conditions.rules import Rule
from ontostore.conditions.syntax import UnseenValueError
from ontostore.errors import ConfirmationError, InputError
from ontostore.evolve.terms import check_distinct
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.curated import Curated
from ontostore.kind import Reshaping
from ontostore.kinds import kind_named
from ontostore.model.concept_words import Edit, Field, Words, all_texts, checked_edit, edited
from ontostore.model.curation import Described, Gone
from ontostore.model.publication import Scheme, is_iri
from ontostore.text.formatting import listed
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
    editor: Callable[[Curated[Hierarchy]], list[Edit | Described]]
    notes: list[str]


class Plan:
    """Concepts go by their numbers. A new one gets the next. Rules may name `unseen` values, which no row has."""

    def __init__(self, curated: Curated[Hierarchy], *, unseen: bool = False) -> None:
        self.curated, self._unseen = curated, unseen
        self.new_labels: dict[str, int] = {}  # by which a parent or a successor may be named
        self._rewordings: list[_Rewording] = []
        self._reshaped: dict[int, Place] = {}  # with the place that asked for it
        self._moves: dict[int, tuple[Sequence[str | int], Place]] = {}
        self._retirements: dict[int, tuple[str | None, Place]] = {}
        self._relations: list[tuple[int, str, bool, Place]] = []
        self._described: list[Described] = []
        self._place: Place = None
        self._errors: list[str] = []
        self._unconfirmed = 0  # of the errors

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
            self._unconfirmed += isinstance(error, ConfirmationError)
            self._errors.append(f"{place()}: {error.args[0]}" if self.has_room_for_errors else "")
        finally:
            self._place = None

    @cached_property
    def shape(self) -> Reshaping:
        return reshaping_of(self.curated)

    def id_of(self, concept: int) -> str:
        model = self.curated.model
        return model.id_at(concept) if concept < len(model.parents) else self.shape.ids[concept]

    def parsed(self, where: str | Iterable[str], under: int = 0) -> Rule:
        try:
            return self.shape.parsed(where, under, unseen=self._unseen)
        except UnseenValueError as error:
            raise ConfirmationError(f"{error} A rule that names it waits for later rows.") from None

    def add(self, label: str, where: str | Iterable[str], under: int = 0, lang: str | None = None) -> int:
        if not (label := clean_name(label)):
            raise InputError("A new concept needs a label.")
        concept = self.new_labels[label] = self.shape.add(label, self.parsed(where, under) if where else None)
        self._reshaped[concept] = self._place
        if under and not (where and self.shape.rule_of(under)):
            self.move(concept, [under])
        self.reword(concept, "label", self.curated.usual_tag("", "label") if lang is None else lang, lambda _: label)
        return concept

    def change_rule(self, concept: int, where: str | Iterable[str], under: int = 0) -> None:
        self.define(concept, self.parsed(where, under))
        if under and not self.shape.rule_of(under):
            self.move(concept, [under])

    def define(self, concept: int, rule: Rule) -> None:
        self.shape.change(concept, rule)
        self._reshaped[concept] = self._place

    def move(self, concept: int, parents: Sequence[str | int]) -> None:
        self._moves[concept] = parents, self._place
        self._reshaped[concept] = self._place

    def retire(self, concept: int, successor: str | None = None) -> None:
        self._retirements[concept] = successor, self._place
        self._reshaped[concept] = self._place

    def bring_back(self, gone: Gone) -> int:
        concept = self.new_labels[gone.label] = self.shape.bring_back(gone)
        self._reshaped[concept] = self._place
        return concept

    def file(self, objects: Iterable[int], concept: int, *, remove: bool) -> None:
        self.shape.file(objects, concept, remove=remove)
        self._reshaped[concept] = self._place

    def reword(
        self, concept: int, field: Field, lang: str | None, texts: Callable[[Words], str | Iterable[str]]
    ) -> None:
        self._rewordings.append(_Rewording(concept, field, lang, texts, self._place))

    def describe(self, scheme: Scheme) -> None:
        self._described += [Described(0, *each) for each in scheme.items()]

    def relate(self, concept: int, other: str, *, remove: bool = False) -> None:
        """`other` is a concept, which may be new. It may also be an IRI elsewhere, or the id of one that is gone."""
        self._relations.append((concept, other, remove, self._place))

    def _relate_both_ways(self, concept: int, other: str, remove: bool) -> None:
        curated = self.curated
        is_elsewhere = (remove or (is_iri(other) and "//" in other)) and not curated.named(other)
        if curated.has(other) or not (other in curated.gone or is_elsewhere):
            if (number := self._number(other)) == concept:
                raise InputError("A concept cannot be related to itself.")
            ends = [(concept, self.id_of(number)), (number, self.id_of(concept))]
        else:
            ends = [(concept, other)]
        for end, id in ends:
            self.reword(end, "related", "", partial(_related, id, remove))

    def _number(self, concept: str | int) -> int:
        if isinstance(concept, int):
            return concept
        return self.new_labels.get(clean_name(concept)) or self.curated.number_of(concept)

    def outcome(self) -> Outcome:
        for concept, other, remove, place in self._relations:
            with self.at(place):
                self._relate_both_ways(concept, other, remove)
        model, successors = self._new_shape()
        touched = {*self._reshaped, *(each.concept for each in self._rewordings)}
        ids = {each: None if each in self._retirements else self.id_of(each) for each in touched}

        def edits_of(rewordings: Iterable[_Rewording], curated: Curated[Hierarchy]) -> Iterator[tuple[Edit, Place]]:
            words: dict[str, Words] = {}
            for concept, field, lang, texts, place in rewordings:
                with self.at(place if curated is self.curated else None):
                    own = words.get(id := self.id_of(concept), curated.words.get(id, {}))
                    edit = checked_edit(id, field, lang, texts(own), all_texts(own, field))
                    given = model.given_words.get(id, {}).get(field, {}).get(edit.lang, ())
                    if field == "label" and not edit.texts and given != own.get(field, {}).get(edit.lang):
                        edit = edit._replace(texts=given)  # The source's comes back, as a generated one would.
                    words[id] = edited(own, edit)
                    yield edit, place

        curation, leaving = self.curated.curation, set(map(self.id_of, self._retirements))
        edits = list(edits_of(self._rewordings, self.curated))
        gone = {id: Gone(0, id, "", successor) for id, successor in successors.items()}
        after = Curated(
            model,
            replace(curation.edited([*self._described, *(edit for edit, _ in edits)]), gone=gone),
            self.curated.reference,
        )
        # A changed rule brings a new generated label, which may be a curator's name for another concept.
        for concept, place in self._reshaped.items():
            if (id := ids[concept]) and self.shape.rule_of(concept) and "label" not in after.words.get(id, {}):
                edits.append((Edit(id, "label", "", ()), place))
        for edit, place in edits:
            with self.at(place):
                check_distinct(after, [edit] if edit.concept not in leaving else [])
        self._refuse_if_wrong()
        living = [each for each in self._rewordings if ids[each.concept]]
        notes = list(self._notes_on_moves(after))

        def editor(curated: Curated[Hierarchy]) -> list[Edit | Described]:
            return [*self._described, *(edit for edit, _ in edits_of(living, curated))]

        return Outcome(after, ids, successors, editor, notes)

    def _new_shape(self) -> tuple[Hierarchy, dict[str, str]]:
        """With the successors of the concepts that are retired."""
        if not self._reshaped:
            return self.curated.model, {}
        known, shape, successors = len(self._errors), self.shape, dict[str, str]()
        for concept, (parents, place) in self._moves.items():
            with self.at(place):
                shape.move(concept, list(map(self._number, parents)))
        for concept, (text, place) in self._retirements.items():
            with self.at(place):
                if (successor := self._number(text) if text else None) in (0, *self._retirements):
                    raise InputError(f"{text!r} is the top or is retired too, so it cannot take a concept's place.")
                shape.retire(concept, successor)
                successors |= {shape.ids[concept]: shape.ids[successor]} if successor else {}
        for concept, place in self._reshaped.items():
            with self.at(place):
                shape.check_distinct(concept)
        if len(self._errors) > known:
            self._refuse_if_wrong()
        return shape.result() if shape.changes_anything else self.curated.model, successors

    def _notes_on_moves(self, after: Curated[Hierarchy]) -> Iterator[str]:
        model = after.model
        for concept, (parents, _) in self._moves.items():
            if concept < len(self.curated.model.parents) and self.shape.rule_of(concept):
                wanted = {model.ids[0], *(self.id_of(self._number(each)) for each in parents)}
                number = model.numbers[self.id_of(concept)]
                if kept := [each for each in model.parents[number].tolist() if model.ids[each] not in wanted]:
                    label, *others = map(repr, after.names_at(np.array([number, *kept]))[1])
                    yield f"The rule of {label} keeps it below {listed(others)}. To part them, change that rule."

    def _refuse_if_wrong(self) -> None:
        if errors := self._errors:
            more = [f"and {len(errors) - _ERRORS_SHOWN:,} more"] if len(errors) > _ERRORS_SHOWN else []
            text = "\n  ".join(["Nothing was changed.", *errors[:_ERRORS_SHOWN], *more])
            if self._unconfirmed == len(errors):
                raise ConfirmationError(text)
            raise InputError(text)


def reshaping_of(curated: Curated[Hierarchy]) -> Reshaping:
    if (reshaping := kind_named(curated.model.kind).reshaping) is None:
        raise InputError(
            f"{curated.reference} is {curated.model.noun}, whose concepts follow from its rows. Only a taxonomy has "
            "concepts to add, move, retire or file objects in; make one with `ontostore taxonomy` or `import`."
        )
    return reshaping(curated)


def _related(id: str, remove: bool, words: Words) -> list[str]:
    others = all_texts(words, "related")
    return [each for each in others if each != id] if remove else [*others, id]
