"""The curation log of an ontology, and what it comes to in one version.

Words belong to a *term*. A term starts at the concept whose id it bears, and stays there if that id lasts. A lattice
concept's id changes with its intent, so there a term has a *meaning*, the attributes that the concept was shown as
when it was named, and each version places the term at the concept of those attributes.
"""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from ontostore.model.concept_words import Edit, Field, Words, all_texts, edited, edits_between, in_full, joined
from ontostore.model.publication import Scheme, SchemeField
from ontostore.text.names import label_key, unused_id

Id = Annotated[str, Meta(pattern=r"^[0-9a-f]{32}\Z")]
Meaning = tuple[str, ...]


class _Traced(Struct, frozen=True, kw_only=True):
    change: int = 0  # the number of the change that wrote it, if that is known


class _Record(_Traced, frozen=True, omit_defaults=True, tag=str.lower):
    since: int  # the first version for which it holds


class Worded(_Record, frozen=True):
    term: str
    field: Field
    lang: str = ""
    texts: tuple[str, ...] = ()


class Placed(_Record, frozen=True):
    term: str
    concept: Id
    meaning: Meaning | None = None


class Gone(_Record, frozen=True):
    """A concept that this version lacks. It is deprecated in every later version that lacks it too."""

    concept: Id
    label: str  # an empty one withdraws the earlier records of this concept
    successor: Id | None = None
    names_members: bool = False  # so the label must stay out of an export without individuals
    rule: str = ""  # its last one. The id comes back only for that rule
    iri: str = ""  # if it had one of its own


class Described(_Record, frozen=True):
    """Of the ontology as a whole."""

    field: SchemeField
    text: str = ""


Record = Worded | Placed | Gone | Described


@dataclass
class Term:
    key: str
    concept: str
    since: int
    meaning: Meaning | None = None
    words: Words = field(default_factory=dict)


@dataclass(frozen=True)
class Curation:
    terms: tuple[Term, ...] = ()  # those that have words, the oldest first
    gone: Mapping[str, Gone] = field(default_factory=dict)
    # By term, the fields and languages whose texts were taken away. An imported concept's own then stay hidden.
    erased: dict[str, set[tuple[Field, str]]] = field(default_factory=dict, compare=False)
    scheme: Scheme = field(default_factory=dict)

    @staticmethod
    def at(log: Iterable[Record], version: int) -> "Curation":
        """A record for a later version prevails over one for an earlier, and else the one that was written last."""
        terms: dict[str, Term] = {}
        gone = {}
        scheme: Scheme = {}
        erased: dict[str, set[tuple[Field, str]]] = {}
        for record in sorted((each for each in log if each.since <= version), key=lambda each: each.since):
            if isinstance(record, Described):
                scheme[record.field] = record.text
                continue
            if isinstance(record, Gone):
                gone[record.concept] = record
                continue
            term = terms.setdefault(record.term, Term(record.term, record.term, record.since))
            if isinstance(record, Placed):
                term.concept, term.meaning = record.concept, record.meaning
            elif record.texts:
                term.words.setdefault(record.field, {})[record.lang] = in_full(record.field, record.texts)
            else:
                erased.setdefault(record.term, set()).add((record.field, record.lang))
                if term.words.get(record.field, {}).pop(record.lang, None) and not term.words[record.field]:
                    del term.words[record.field]
        deprecated = {id: record for id, record in gone.items() if record.label}
        described = {key: text for key, text in scheme.items() if text}
        return Curation(tuple(term for term in terms.values() if term.words), deprecated, erased, described)

    def edited(self, edits: Iterable[Edit | Described]) -> "Curation":
        """As it would be, for a preview. Each term is then at its concept for good."""
        words, erased, scheme = dict(self.words), dict(self.erased), dict(self.scheme)
        for edit in edits:
            if isinstance(edit, Described):
                scheme[edit.field] = edit.text
                continue
            words[edit.concept] = edited(words.get(edit.concept, {}), edit)
            if not edit.texts:
                erased[edit.concept] = {*erased.get(edit.concept, ()), (edit.field, edit.lang)}
        terms = tuple(Term(id, id, 0, None, own) for id, own in words.items() if own)
        return Curation(terms, self.gone, erased, {key: text for key, text in scheme.items() if text})

    def records_to(self, wanted: "Curation", version: int) -> Iterator[Record]:
        """The records that turn this curation of a version into another."""
        ours, theirs = ({term.key: term for term in each.terms} for each in (self, wanted))
        for key in theirs | ours:
            old, new = (terms.get(key, Term(key, key, version)) for terms in (ours, theirs))
            if new.words and (old.concept, old.meaning) != (new.concept, new.meaning):
                yield Placed(version, key, new.concept, new.meaning)
            yield from (Worded(version, *edit) for edit in edits_between(key, old.words, new.words))
        for key, places in wanted.erased.items():
            still = (place for place in places if place[1] not in wanted.words.get(key, {}).get(place[0], ()))
            yield from (
                Worded(version, key, *place) for place in sorted(still) if place not in self.erased.get(key, ())
            )
        for id in {**wanted.gone, **self.gone}:
            was, now = (replace(each.gone.get(id, Gone(0, id, "")), since=version, change=0) for each in (self, wanted))
            if was != now:
                yield now
        for key in self.scheme | wanted.scheme:
            if self.scheme.get(key) != wanted.scheme.get(key):
                yield Described(version, key, wanted.scheme.get(key, ""))

    @cached_property
    def terms_at(self) -> dict[str, list[Term]]:
        by_concept: dict[str, list[Term]] = {}
        for term in self.terms:
            by_concept.setdefault(term.concept, []).append(term)
        return by_concept

    @cached_property
    def words(self) -> dict[str, Words]:
        """By concept id. The version may lack some of these concepts: their words wait, in case they come back."""
        words: dict[str, Words] = {}
        for term in self.terms:
            words[term.concept] = joined(words[term.concept], term.words) if term.concept in words else term.words
        return words

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        """The ids of the concepts that curators have given a label or a notation, by its `label_key`."""
        ids: dict[str, list[str]] = {}
        for id, words in self.words.items():
            for label in all_texts(words, "label") + all_texts(words, "notations"):
                ids.setdefault(label_key(label), []).append(id)
        return ids

    @cached_property
    def _meanings_by_attribute(self) -> dict[str, list[Meaning]]:
        by_first: dict[str, list[Meaning]] = {}
        for term in self.terms:
            if term.meaning is not None and "label" in term.words:
                by_first.setdefault(term.meaning[0] if term.meaning else "", []).append(term.meaning)
        return by_first

    def meanings_within(self, attributes: frozenset[str]) -> list[Meaning]:
        candidates = (meaning for name in ("", *attributes) for meaning in self._meanings_by_attribute.get(name, ()))
        return list(filter(attributes.issuperset, candidates))

    def id_for(self, wished: str, rule: str, *live: Container[str]) -> str:
        """For a new concept: the id that its rule had, or else one that has never meant anything else.

        That could happen, as an id is the hash of a first rule, which a curator may have changed since.
        """
        if (known := self._gone_by_rule.get(rule)) and not any(known in each for each in live):
            return known
        return unused_id(wished, *live, self._gone_with_rules)

    @cached_property
    def _gone_with_rules(self) -> set[str]:
        return {id for id, each in self.gone.items() if each.rule}

    @cached_property
    def _gone_by_rule(self) -> dict[str, str]:
        return {each.rule: id for id, each in self.gone.items() if each.rule}

    def successor(self, concept: str, live: Container[str]) -> str | None:
        """The concept of this version that took the place of one that is gone, if need be through others."""
        passed = set()
        while concept not in live and concept not in passed and concept in self.gone:
            passed.add(concept)
            concept = self.gone[concept].successor or ""
        return concept if concept in live else None
