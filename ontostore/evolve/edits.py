"""What was edited between two states of an ontology, field by field: for a diff, and for the log."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Editable, Stating, typed_rule
from ontostore.hierarchy.curated import Curated
from ontostore.hierarchy.kept import kept_of, other_subjects
from ontostore.model.answers import Reworded
from ontostore.model.concept_words import edits_between
from ontostore.model.sets import Array, Sets, reversed_matches

SCHEME = "The scheme"  # in the place of a concept's label

State = Curated[Hierarchy]
_Field = tuple[str, str, list[str], list[str]]  # its name, its language, and its earlier and later texts
_Pair = tuple[int, int]  # a concept's earlier and later number


def edits(earlier: State, later: State, matches: Array | None = None) -> list[Reworded]:
    """Of the scheme, and of the concepts that both have. Without `matches`, words are followed by their terms."""
    was, now = earlier.curation.scheme, later.curation.scheme
    found = [
        Reworded("", SCHEME, field, "", _some(was.get(field)), _some(now.get(field)))
        for field in was | now
        if was.get(field) != now.get(field)
    ]
    moved = set() if matches is None else _with_other_stated_parents(earlier.model, later.model, matches)
    pairs = _reworded_terms(earlier, later) if matches is None else _suspects(earlier, later, matches, moved)
    pairs.sort(key=lambda pair: pair[1])
    old, new = np.array(pairs, np.int64).reshape(-1, 2).T
    for (one, other), old_id, id, label in zip(
        pairs, earlier.model.names_at(old)[0], *later.names_at(new), strict=True
    ):
        changes = list(_word_edits(earlier, old_id, later, id))
        if (rule := typed_rule(earlier.model, one)) != (new_rule := typed_rule(later.model, other)):
            changes.append(("rule", "", _some(rule), _some(new_rule), False))
        if other in moved:
            by_source = _source_parents(earlier.model, id) != _source_parents(later.model, id)
            changes.append(("parents", "", _parents(earlier, one), _parents(later, other), by_source))
        if _has_other_source(earlier.model, later.model):
            changes += _kept_edits(kept_of(earlier, id), kept_of(later, id))
        found += [Reworded(id, label, *change) for change in changes]
    return [*found, *_beside_the_concepts(earlier, later)]


def _beside_the_concepts(earlier: State, later: State) -> Iterator[Reworded]:
    if _has_other_source(earlier.model, later.model):
        was, now = other_subjects(earlier), other_subjects(later)
        live = {state.model.own_iri(id) for state in (earlier, later) for id in state.model.ids[1:]}
        for iri, (name, _) in sorted((was | now).items()):
            pairs = (each[iri][1] if iri in each and iri not in live else [] for each in (was, now))
            yield from (Reworded("", name, *change) for change in _kept_edits(*pairs))


def _some(text: str | None) -> list[str]:
    return [text] if text else []


def _parents(state: State, concept: int) -> list[str]:
    return state.names_at(state.model.parents[concept])[1]


def followed_ids(earlier: State, later: State) -> dict[str, str]:
    """For each concept that has a curator's words in either state, its earlier id by its later one."""
    was = {term.key: term.concept for term in earlier.curation.terms if earlier.model is not later.model}
    moved = {term.concept: was[term.key] for term in reversed(later.curation.terms) if term.key in was}
    return {id: id for id in (earlier.reworded | later.reworded).keys() - moved.values()} | moved


def _reworded_terms(earlier: State, later: State) -> list[_Pair]:
    return [
        (one, other)
        for id, old_id in followed_ids(earlier, later).items()
        if earlier.words.get(old_id) != later.words.get(id)
        for one in earlier.starting_with(old_id)
        for other in later.starting_with(id)
    ]


def _has_other_source(old: Hierarchy, new: Hierarchy) -> bool:
    was, now = old.vocabulary, new.vocabulary
    return bool(was and now) and was is not now and was.digests != now.digests  # type: ignore[union-attr]


def _suspects(earlier: State, later: State, matches: Array, moved: set[int]) -> list[_Pair]:
    """The matched concepts that may have been edited."""
    old, new = earlier.model, later.model
    ids = earlier.reworded.keys() | later.reworded.keys() | {new.ids[number] for number in moved}
    ids |= {each.ids[number] for each in (old, new) if isinstance(each, Editable) for number in each.ruled}
    if _has_other_source(old, new) or bool(old.vocabulary) != bool(new.vocabulary):
        ids |= {*old.given_words, *new.given_words}
    chosen = {old.numbers[id] for id in ids if id in old.numbers}
    chosen |= set(reversed_matches(matches, len(new.parents))[[new.numbers[id] for id in ids if later.has(id)]])
    return [(int(one), int(matches[one])) for one in chosen if one >= 0 and matches[one] >= 0]


def _word_edits(
    earlier: State, old_id: str, later: State, id: str
) -> Iterator[tuple[str, str, list[str], list[str], bool]]:
    before, given = earlier.words.get(old_id, {}), [each.model.given_words.get(id, {}) for each in (earlier, later)]
    for _, field, lang, texts in edits_between(id, before, later.words.get(id, {})):
        was, now = (each.get(field, {}).get(lang, ()) for each in given)
        readable = earlier.readable(field, before.get(field, {}).get(lang, ())), later.readable(field, texts)
        yield field, lang, *readable, was != now == texts


def _source_parents(model: Hierarchy, id: str) -> set[str]:
    return set(model.vocabulary.parents_of(id) if model.vocabulary else ())


def _kept_edits(*pairs: list[tuple[str, str]]) -> Iterator[tuple[str, str, list[str], list[str], bool]]:
    """Of what a source says beyond words and places."""
    was, now = map(Counter, pairs)
    gone, new = was - now, now - was
    for name in dict.fromkeys(name for name, _ in gone + new):
        old_texts, new_texts = ([text for key, text in each if key == name] for each in (gone, new))
        yield f"source {name}", "", old_texts, new_texts, True


def _differing(was: Sets, now: Sets, matches: Array) -> Array:
    origins = reversed_matches(matches, len(now))
    return was.differs(now, matches, origins) & (origins >= 0)


def _with_other_stated_parents(old: Hierarchy, new: Hierarchy, matches: Array) -> set[int]:
    if not (isinstance(old, Stating) or isinstance(new, Stating)):
        return set()
    was, now = (
        each.stated_parents if isinstance(each, Stating) else Sets.empty(len(each.parents)) for each in (old, new)
    )
    return set(np.flatnonzero(_differing(was, now, matches)).tolist())


def implied(earlier: State, later: State, matches: Array, known: Sequence[Reworded]) -> list[Reworded]:
    """The parents of added concepts, and the parents and generated words that have changed without an edit.

    A lattice's follow from the attributes of its concepts, and would say nothing more.
    """
    old, new = earlier.model, later.model
    if not new.lasting:
        return []
    origins, edited = reversed_matches(matches, len(new.parents)), {(each.id, each.field) for each in known}
    was, now, found = earlier.labels, later.labels, []
    for number in np.flatnonzero(_differing(old.parents, new.parents, matches) | (origins < 0)).tolist():
        before = _parents(earlier, origins[number]) if origins[number] >= 0 else []
        found.append(Reworded(new.ids[number], now[number], "parents", "", before, _parents(later, number)))
    for number, origin in enumerate(origins.tolist()):
        if origin >= 0 and was[origin] != now[number]:
            found.append(Reworded(new.ids[number], now[number], "label", "", [was[origin]], [now[number]]))
    # A rule stops defining a concept once that has other members too.
    for number in (
        new.ruled if isinstance(new, Editable) and (isinstance(old, Stating) or isinstance(new, Stating)) else ()
    ):
        id, origin = new.ids[number], origins[number]
        if origin >= 0 and (id, "rule") not in edited and "definition" not in later.words.get(id, {}):
            before, after = (_some(model.definition(at, "", [], True)) for model, at in ((old, origin), (new, number)))
            found += [Reworded(id, now[number], "definition", "", before, after)] * (before != after)
    return [each for each in found if (each.id, each.field) not in edited and each.id != new.ids[new.empty_bottom or 0]]


def logged_edits(earlier: State, later: State) -> list[Reworded]:
    """All that one change did to the concepts, but for where the rows have put their objects.

    The field `concept` says that one has come or gone, and `objects` what was filed in it by hand, or taken out.
    `refused` has the objects for which a curator has turned it down.
    """
    old, new = earlier.model, later.model
    if old is new or not (old.lasting and old.kind == new.kind):
        return edits(earlier, later)
    matches = np.array([new.numbers.get(id, -1) for id in old.ids], np.int64)
    added, gone = np.flatnonzero(reversed_matches(matches, len(new.parents)) < 0), np.flatnonzero(matches < 0)
    found = []
    for number, id, label in zip(added.tolist(), *later.names_at(added), strict=True):
        own: list[_Field] = [("concept", "", [], [label]), ("parents", "", [], _parents(later, number))]
        own += [("rule", "", [], [rule]) for rule in _some(typed_rule(new, number))]
        words = edits_between(id, {}, later.words.get(id, {}))
        own += [(field, lang, [], later.readable(field, texts)) for _, field, lang, texts in words if texts != (label,)]
        found += [Reworded(id, label, *each) for each in own]
    for id, label in zip(*earlier.names_at(gone), strict=True):
        found.append(Reworded(id, label, "concept", "", [label], []))
        if successor := later.successor(id):
            found.append(Reworded(id, label, "replaced_by", "", [], [later.label_of(successor)]))
    return [*found, *edits(earlier, later, matches), *_filings(earlier, later)]


def _filings(earlier: State, later: State) -> Iterator[Reworded]:
    was, now = (each.model.by_hand if isinstance(each.model, Stating) else {} for each in (earlier, later))
    decided: dict[str, list[str]] = defaultdict(list)
    for name in {**was, **now} if was != now else ():
        before, after = was.get(name, {}), now.get(name, {})
        for id in {**before, **after}:
            if before.get(id) != after.get(id) and later.has(id):
                decided[id].append(name)
    for id, names in decided.items():
        had, has = (_filed_in(each, id) for each in (earlier, later))
        stays_out = [name for name in names if name not in had and name not in has]
        refused = [[name for name in stays_out if each.get(name, {}).get(id) is False] for each in (was, now)]
        filed = [[name for name in names if name in had and name not in has], [name for name in names if name in has]]
        for field, (old, new) in {"objects": filed, "refused": refused}.items():
            yield from [Reworded(id, later.label_of(id), field, "", old, new)] * bool(old or new)


def _filed_in(state: State, id: str) -> set[str]:
    if not (isinstance(model := state.model, Stating) and state.has(id)):
        return set()
    return set(model.object_names(model.filings.owners[model.filings.members == model.numbers[id]]))
