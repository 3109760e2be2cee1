"""Editing a stored ontology: the words of any kind, and the rules of a taxonomy."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Unpack

import numpy as np

from ontostore.api.ontology import FilePath
from ontostore.api.publishing import Draft, latest_among, publish_after
from ontostore.api.sources import FileOptions, recipe_with
from ontostore.api.stored import StoredOntology
from ontostore.errors import ConflictError, InputError, NotFoundError, not_found, option
from ontostore.evolve.diff import diff
from ontostore.evolve.importing import HEADINGS, plan_import
from ontostore.evolve.plan import Outcome, Plan
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.curated import Curated
from ontostore.model.answers import Edited
from ontostore.model.concept_words import LISTED, SINGLE, Field, Words, in_full, tags_for
from ontostore.model.version import Origin, is_numbered
from ontostore.read.cells import read_cells
from ontostore.store.curating import edit_words
from ontostore.store.repository import Repository
from ontostore.text.names import clean_name

Texts = str | Iterable[str]


class Curator:
    """What `Store.curate` gives. A concept is named by its id, the start of that, or its label.

    A change of words makes no version, and a change of shape makes one. With `dry_run`, a method stores nothing. Each
    returns the `concept`, the objects that `joined` or `left` it, all `changes` as a `Diff`, and the `version`.
    """

    def __init__(self, repository: Repository, reference: str) -> None:
        self._repository, self._reference = repository, reference

    def add(
        self,
        label: str,
        where: Texts = (),
        *,
        under: str | None = None,
        definition: str | None = None,
        synonyms: Texts = (),
        match: Texts = (),
        lang: str | None = None,
        message: str | None = None,
        dry_run: bool = False,
    ) -> Edited:
        """Add a concept to a taxonomy. Its members meet the conditions `where`, and those of the concept `under`.

        It raises `InputError` for a rule or a label that another concept has, or for an unknown column or value.

        >>> store.curate("instruments").add("squeezeboxes", ["bellows=yes", "keyboard=no"], under="free reed").joined
        ['bandoneon', 'concertina']
        """
        if not where and under is None:
            raise InputError(f"A concept needs a rule. Give its conditions with {option('where')}.")

        def fill(plan: Plan) -> int:
            number = plan.add(label, where, plan.curated.number_of(under) if under else 0, lang)
            _reword(plan, number, lang, {"definition": definition}, {"synonyms": synonyms, "exact_match": match})
            return number

        return self._apply(fill, message, dry_run)

    def edit(
        self,
        concept: str,
        *,
        label: str | None = None,
        definition: str | None = None,
        note: str | None = None,
        synonyms: Texts = (),
        match: Texts = (),
        close_match: Texts = (),
        broad_match: Texts = (),
        remove: Texts = (),
        replaces: Mapping[str, str] | None = None,
        lang: str | None = None,
        where: Texts | None = None,
        under: str | None = None,
        message: str | None = None,
        dry_run: bool = False,
    ) -> Edited:
        """Change a concept's words or, in a taxonomy, its rule. Its id stays.

        - `label`, `definition` and `note` are replaced, in the language `lang`. An empty text takes one away.
        - `synonyms` and the three kinds of match are added, and `remove` takes any of them away. A synonym goes in the
          language `lang` only.
        - `replaces` gives the label, definition or note that you saw, or "" for none. If someone has changed that
          since, it raises `InputError`.
        - `where` and `under` replace the rule.

        >>> store.curate("instruments").edit("air jet", label="flutes", synonyms=["pipes"]).concept.label
        'flutes'
        """
        single: dict[Field, str | None] = {"label": label, "definition": definition, "note": note}
        listed: dict[Field, Texts] = dict(zip(LISTED, (synonyms, match, close_match, broad_match), strict=True))
        if all(each is None for each in (*single.values(), where, under)) and not (any(listed.values()) or remove):
            raise InputError(f"Say what to change, such as its {option('label')} or {option('definition')}.")

        for name in set(replaces or ()).difference(SINGLE):
            raise InputError(f"{option('replaces')} can give a label, a definition or a note, but not {name!r}.")

        def fill(plan: Plan) -> int:
            number = plan.curated.number_of(concept)
            if where is not None or under is not None:
                plan.change_rule(number, where or (), plan.curated.number_of(under) if under else 0)
            _reword(plan, number, lang, single, listed, _cleaned(remove), replaces)
            return number

        return self._apply(fill, message, dry_run)

    def retire(
        self, concept: str, *, replaced_by: str | None = None, message: str | None = None, dry_run: bool = False
    ) -> Edited:
        """Take a concept out of a taxonomy. Its children move up, and exports keep its IRI as deprecated.

        >>> store.curate("instruments").retire("tuned bars", replaced_by="whole body").version
        2
        """

        def fill(plan: Plan) -> int:
            plan.retire(number := plan.curated.number_of(concept), replaced_by)
            return number

        return self._apply(fill, message, dry_run)

    def import_(
        self,
        source: FilePath,
        *,
        lang: str | None = None,
        message: str | None = None,
        dry_run: bool = False,
        **reading: Unpack[FileOptions],
    ) -> Edited:
        """Apply what was edited in an export of the form "csv": all of it or, if any row is wrong, none.

        The `InputError` names the line of each wrong row.

        >>> instruments.export("concepts.csv")
        >>> store.curate("instruments").import_("concepts.csv").changes.curated
        []
        """
        rows, place_of, read_notes = read_cells(source, HEADINGS, recipe_with(None, reading), reading.get("format"))
        notes: list[str] = []

        def fill(plan: Plan) -> None:
            notes[:] = [*read_notes, *plan_import(plan, rows, place_of, lang)]

        edited = self._apply(fill, message, dry_run)
        edited.notes.extend(notes)
        return edited

    def _apply(self, fill: Callable[[Plan], int | None], message: str | None, dry_run: bool) -> Edited:
        attempts: list[tuple[Curated[Hierarchy], Outcome, int | None]] = []

        def make(base: StoredOntology) -> Draft | StoredOntology:
            concept = fill(plan := Plan(base.curated))
            attempts.append((plan.curated, outcome := plan.outcome(), concept))
            if dry_run:
                if outcome.after.model is not plan.curated.model and is_numbered(self._reference):
                    latest_among(self._repository, base.name, [base.reference])
                return base
            if outcome.after.model is plan.curated.model:
                return StoredOntology(
                    self._repository, base.graph, edit_words(self._repository, base.graph, outcome.editor)
                )
            origin = Origin("curate", based_on=(base.reference,))
            return Draft(outcome.after.model, origin, successors=outcome.successors, editor=outcome.editor)

        base = StoredOntology(self._repository, self._repository.get(self._reference))
        stored = publish_after(self._repository, base, make, message, pinned=is_numbered(self._reference))
        before, outcome, concept = attempts[-1]
        after = outcome.after if dry_run else Curated(outcome.after.model, stored.graph.curation, stored.reference)
        if concept is None:
            return Edited(stored.version, None, [], [], diff(before, after), stored.notes)
        old, new, id = before.model, after.model, outcome.ids[concept]
        number = concept if new is old else new.numbers[id] if id else None
        had = old.members(concept) if concept < len(old.parents) and new is not old else np.zeros(0, int)
        has = new.members(number) if number is not None and new is not old else had[:0]
        joined, left = (old.object_names(np.setdiff1d(*pair)) for pair in ((has, had), (had, has)))
        shown = before.concept_at(concept) if number is None else after.concept_at(number)
        return Edited(stored.version, shown, joined, left, diff(before, after), stored.notes)


def _cleaned(texts: Texts) -> list[str]:
    return list(map(clean_name, [texts] if isinstance(texts, str) else texts))


def _reword(
    plan: Plan,
    concept: int,
    lang: str | None,
    single: dict[Field, str | None],
    listed: dict[Field, Texts],
    removed: Iterable[str] = (),
    replaces: Mapping[str, str] | None = None,
) -> None:
    tag = (lang or "").lower()
    for field, text in single.items():
        if text is not None:
            plan.reword(concept, field, lang, partial(_replacing, field, tag, text, (replaces or {}).get(field)))
    own = plan.curated.curation.words.get(plan.curated.model.id_at(concept), {}) if removed else {}
    going = [place for text in removed for place in _places_of(text, own, tag)]
    added = {(field, tag * (field == "synonyms")): _cleaned(new) for field, new in listed.items() if new}
    for field, language in dict.fromkeys([*added, *(place[:2] for place in going)]):

        def texts(words: Words, field: Field = field, tag: str = language) -> list[str]:
            kept = [text for text in words.get(field, {}).get(tag, ()) if (field, tag, text) not in going]
            return kept + added.get((field, tag), [])

        plan.reword(concept, field, language, texts)


def _replacing(field: Field, tag: str, text: str, seen: str | None, words: Words) -> str:
    now = "".join(words.get(field, {}).get(tag, ()))
    if seen is not None and now not in (clean_name(seen), clean_name(text)):
        change = f"changed the {field} to {now!r}" if now else f"taken the {field} away"
        raise ConflictError(f"Someone has {change} since you read it. Your edit was not saved.")
    return text


def _places_of(text: str, words: Words, lang: str) -> list[tuple[Field, str, str]]:
    """Where a synonym in one language, or a match, is. No language need be given for a synonym that is in only one."""
    present = [(field, tag, each) for field in LISTED for tag, texts in words.get(field, {}).items() for each in texts]
    found = [(field, tag, each) for field, tag, each in present if each in (text, *in_full(field, [text]))]
    if not found:
        raise not_found("synonym or match", text, [each for *_, each in present])
    tags = [tag for field, tag, _ in found if field == "synonyms"]
    fitting = tags if len(tags) == 1 and not lang else [lang, *(() if tags_for(lang)[0] else tags_for(lang))]
    chosen = next((tag for tag in fitting if tag in tags), None)
    if places := [(field, tag, each) for field, tag, each in found if field != "synonyms" or tag == chosen]:
        return places
    languages = " and ".join(tag or "no language" for tag in tags)
    raise NotFoundError(f"The synonym {text!r} is only in {languages}. Say which you mean with {option('lang')}.")
