"""What to write in the curation log: for a curator's edits, and for a version that changes the concepts."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, count

from msgspec import structs

from ontostore.errors import InputError
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Closed, Stating, concept_meaning, may_clash, typed_rule
from ontostore.hierarchy.curated import Curated
from ontostore.model.concept_words import (
    MATCHES,
    SINGLE,
    Edit,
    Field,
    Words,
    all_texts,
    edited,
    edits_between,
    name_of,
    tags_for,
)
from ontostore.model.curation import Curation, Gone, Meaning, Placed, Record, Term, Worded
from ontostore.prepare.respelling import corrections

_NOT_EXACT: dict[Field, str] = {"broad_match": "broader", "narrow_match": "narrower", "related_match": "related"}


def recorded(
    log: Sequence[Record],
    version: int,
    curated: Curated[Hierarchy],
    edits: Iterable[Edit],
    meanings: Mapping[str, Meaning],
) -> list[Record]:
    """The records that make the edits hold from a version on. `meanings` are of concepts that were named elsewhere."""
    changed: dict[str, Words] = {}
    for edit in edits:
        changed[edit.concept] = edited(changed.get(edit.concept, curated.words.get(edit.concept, {})), edit)
    records: list[Record] = []
    moved = {
        record.term for record in log if isinstance(record, Placed) and record.concept != record.term.partition("+")[0]
    }
    for id, words in changed.items():
        if not edits_between(id, shown := curated.words.get(id, {}), words):
            continue
        first, *others = curated.curation.terms_at.get(id) or [_new_term(moved, version, id)]
        if not first.words:
            meaning = meanings.get(id)
            if isinstance(curated.model, Closed):
                meaning = meaning or curated.model.meaning(curated.starting_with(id)[0])
            records += [Placed(version, first.key, id, meaning)] if meaning is not None or first.key != id else []
        for _, field, lang, texts in edits_between(id, shown, words):
            records += _shared_out(version, first, others, field, lang, texts)
    return records


def _shared_out(
    version: int, first: Term, others: list[Term], field: Field, lang: str, texts: tuple[str, ...]
) -> Iterator[Worded]:
    """Terms that have met may part again. So the oldest takes what is new, and the others lose only what is removed."""
    theirs: set[str] = set()
    for term in others:
        # Behind the oldest one's label, another's shows as a synonym.
        is_behind = field == "synonyms" and lang in first.words.get("label", {})
        sources: tuple[Field, ...] = (field, "label") if is_behind else (field,)
        for source in sources:
            own = term.words.get(source, {}).get(lang, ())
            kept = own if field in SINGLE and texts else tuple(text for text in own if text in texts)
            theirs.update(() if field in SINGLE else kept)
            yield from [Worded(version, term.key, source, lang, kept)] if kept != own else []
    had = first.words.get(field, {}).get(lang, ())
    yield Worded(version, first.key, field, lang, tuple(text for text in texts if text in had or text not in theirs))


def _new_term(moved: Container[str], version: int, id: str) -> Term:
    """An earlier term may have started at this concept, and have moved on."""
    return Term(next(key for n in count() if (key := f"{id}+{n}" if n else id) not in moved), id, version)


def check_distinct(curated: Curated[Hierarchy], edits: Iterable[Edit]) -> None:
    """Refuse edits, made already in `curated`, that give a concept the label of another, or clashing matches."""
    words, model = curated.words, curated.model
    for id, field, lang, texts in edits:
        given = all_texts(model.given_words.get(id, {}), field)  # A source's own faults are for `review`.
        exact = set(all_texts(words.get(id, {}), "exact_match")).intersection(texts).difference(given)
        for key, other_kind in _NOT_EXACT.items() if field in MATCHES else ():
            if both := exact.intersection(all_texts(words.get(id, {}), key)):
                raise InputError(
                    f"{min(both)} cannot be both the same concept and a {other_kind} one. Remove one match."
                )
        for code in set(texts).difference(given) if field == "notations" else ():
            holders = curated.concepts_at(curated.coded(code)).values()
            if holder := next((each for each in holders if each.id != id), None):
                raise InputError(f"The concept {holder.label!r} has the notation {code!r} already. Give another.")
        if field != "label" or (texts[0] in given if texts else given) or not curated.starting_with(id):
            continue
        label = texts[0] if texts else curated.concept_at(curated.starting_with(id)[0]).label
        tags = tags_for(lang) if tags_for(lang)[0] == "" else (lang,)
        for other in curated.labelled(label):
            if model.ids[other] == id or not may_clash(model, model.numbers[id], other):
                continue
            concept = curated.concept_at(other)
            own = words.get(concept.id, {}).get("label", {})
            taken = {own[tag][0] for tag in tags if tag in own} | ({concept.label} if "" in tags else set())
            if label.casefold() in map(str.casefold, taken):
                raise InputError(
                    f"The concept {concept.id[:8]} is called {label!r} already. Give another label, or rename that one."
                )


def spelt_for(later: Hierarchy, earlier: Hierarchy, terms: Sequence[Term]) -> Sequence[Term]:
    """The terms with their meanings in the later rows' spelling, as a name for `city=paris` is one for `city=Paris`."""
    if not any(term.meaning for term in terms):
        return terms
    changes = corrections(earlier.table, later.table, later.recipe)
    names = {f"{column}={old}": f"{column}={new}" for column in changes for old, new in changes[column].items()}
    return [
        replace(each, meaning=each.meaning and tuple(names.get(name, name) for name in each.meaning)) for each in terms
    ]


def followed(
    version: int, curation: Curation, model: Hierarchy, terms: Sequence[Term], earlier: Hierarchy
) -> Iterator[Record]:
    """The records that place each term at the concept of its meaning. The terms come from the `earlier` version."""
    for was, term in zip(terms, spelt_for(model, earlier, terms), strict=True):
        if term.meaning is None:
            continue
        if term.meaning != was.meaning:
            yield Placed(version, term.key, term.concept, term.meaning)
        label, number = name_of(term.words) or ", ".join(term.meaning), concept_meaning(model, term.meaning)
        if number is not None and (id := model.id_at(number)) != term.concept:
            yield Placed(version, term.key, id, term.meaning)
            yield Gone(version, term.concept, label or "everything", id)
        elif number is None and term.concept not in model.numbers:
            known = curation.gone.get(term.concept)
            yield from [] if known and known.successor is None else [Gone(version, term.concept, label)]


def deprecated(
    version: int, earlier: Curated[Hierarchy], later: Hierarchy, successors: Mapping[str, str]
) -> Iterator[Gone]:
    """The records for the lasting concepts of one version that the next lacks."""
    model = earlier.model
    lost = [number for number, id in enumerate(model.ids if model.lasting else ()) if id not in later.numbers]
    labels, anonymous = (earlier.labels, model.anonymous.labels) if lost else ([], [])
    for number in lost:
        if number != model.empty_bottom:
            id, label = model.ids[number], labels[number]
            names_members = label == model.labels[number] != anonymous[number]
            yield Gone(
                version, id, label, successors.get(id), names_members, typed_rule(model, number), model.own_iri(id)
            )
    # A source may drop a concept that it had deprecated from the start.
    still = {*later.numbers, *earlier.curation.gone, *getattr(later, "gone", ())} if isinstance(model, Stating) else ()
    for id, gone in model.gone.items() if isinstance(model, Stating) else ():
        yield from [] if id in still else [structs.replace(gone, since=version)]


def news(earlier: Curated[Hierarchy], later: Curated[Hierarchy]) -> list[str]:
    """A sentence for each name that has moved, met another, lost its concept, or is now that of several."""
    was = {term.key: term.concept for term in earlier.curation.terms}
    notes = []
    for term in later.curation.terms:
        label = name_of(term.words)
        name = f"The name {label!r}" if label else f"What you wrote about the concept {term.concept[:8]}"
        before = was.get(term.key)
        first = later.curation.terms_at[term.concept][0]
        if before and before != term.concept:
            notes.append(f"{name} follows its meaning, and moves from the concept {before[:8]} to {term.concept[:8]}.")
        if before and first is not term and was.get(first.key) != before and (older := name_of(first.words)):
            notes.append(f"{name} now means the same as the older {older!r}, and becomes its synonym.")
        if before == term.concept and not has_concept(later.model, term) and has_concept(earlier.model, term):
            fate = "Exports keep it as deprecated." if later.model.lasting else "It comes back if the concept does."
            notes.append(f"{name} has no concept in this version. {fate}")
    if later.model.lasting or any(
        has_concept(later.model, term) and not has_concept(earlier.model, term) for term in later.curation.terms
    ):
        were, are = (Counter(map(str.casefold, each.labels)) for each in (earlier, later))
        twice = [label for label in later.labels if are[label.casefold()] > max(1, were[label.casefold()])]
        notes += [
            f"Several concepts are now called {label!r}. Rename one."
            for label in dict.fromkeys(twice)
            if any(may_clash(later.model, *pair) for pair in combinations(later.labelled(label), 2))
        ]
    return notes


def has_concept(model: Hierarchy, term: Term) -> bool:
    return concept_meaning(model, term.meaning) is not None or term.concept in model.numbers
