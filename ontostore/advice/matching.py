"""Which concepts of two ontologies mean the same, or nearly: by their labels, synonyms and shared members."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ontostore.classify.suggesting.evidence import largest
from ontostore.classify.suggesting.traits import stem_of
from ontostore.errors import TooLargeError, option
from ontostore.evolve.row_matching import match_rows
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.curated import Curated
from ontostore.model.concept_words import MATCHES, all_texts
from ontostore.model.findings import Match
from ontostore.model.objects import shared_objects
from ontostore.model.sets import Array, Sets
from ontostore.similarity.word_vectors import rarities, unit_vectors
from ontostore.text.tokens import words_in

_MOST_CONCEPTS = 200_000
_MOST_MEMBERSHIPS = 30_000_000
_NAMESAKES = 8  # A name that more concepts have, such as "Other", says nothing.
_LEAST_LIKENESS, _LEAST_OVERLAP, _LEAST_SHARED = 0.75, 0.5, 2
_WITHIN = 0.9  # the share of a concept's members that a broader one has
_RUNNER_UP = 0.9  # how near to a concept's best match another must come

Pair = tuple[int, int]


class _Name(NamedTuple):
    concept: int
    text: str
    lang: str
    is_label: bool


class _Sign(NamedTuple):
    score: float
    reason: str


class _Side:
    def __init__(self, curated: Curated[Hierarchy]) -> None:
        self.curated, self.model = curated, curated.model
        if len(self.model.parents) > _MOST_CONCEPTS:
            raise TooLargeError(
                f"{curated.reference} has {len(self.model.parents):,} concepts, and at most {_MOST_CONCEPTS:,} can be "
                f"matched. Build it with a higher {option('min_support')}."
            )
        self.labels, self.words = curated.labels, curated.all_words
        self.concepts = range(1, self.model.empty_bottom or len(self.labels))
        self.names = [name for concept in self.concepts for name in self._names(concept)]

    def _names(self, concept: int) -> Iterator[_Name]:
        words = self.words.get(self.model.ids[concept], {})
        if "label" not in words:  # The value of `covering=fur` is what a person would call it.
            yield _Name(concept, label := self.labels[concept], "", True)
            yield from [_Name(concept, label.partition("=")[2], "", False)] * (label.count("=") == 1)
        for field in ("label", "synonyms", "hidden_labels"):
            for lang, texts in words.get(field, {}).items():  # type: ignore[call-overload]
                yield from (_Name(concept, text, lang.partition("-")[0], field == "label") for text in texts)

    def members(self, rows: Array) -> Sets:
        """For each of those objects, all its concepts."""
        if (count := int(self.model.sizes.sum(dtype=np.int64))) > _MOST_MEMBERSHIPS:
            raise TooLargeError(
                f"{self.curated.reference} has {count:,} memberships, and the limit is {_MOST_MEMBERSHIPS:,}."
            )
        return self.model.homes.take(rows).with_reached(self.model.parents)

    def matched(self, concept: int) -> set[str]:
        words = self.words.get(self.model.ids[concept], {})
        return {iri for field in MATCHES for iri in all_texts(words, field)}


def _plain(text: str) -> str:
    """Without case, punctuation, plurals or the order of words. `C++` and `C#` stay apart."""
    words = (
        word[:-3] + "y" if word.endswith("ies") else word.removesuffix("s") if len(word) > 3 else word
        for word in words_in(text)
    )
    return " ".join(sorted(word for word in words if word != "and")) + "".join(
        sign for sign in text if sign in "+#<>≤≥"
    )


def _by_names(ours: _Side, theirs: _Side) -> dict[Pair, _Sign]:
    """A name without a language may be in any."""
    holders: dict[str, list[_Name]] = defaultdict(list)
    for name in theirs.names:
        holders[_plain(name.text)].append(name)
    signs: dict[Pair, _Sign] = {}
    for name in ours.names:
        same = holders.get(key, ()) if (key := _plain(name.text)) else ()
        same = [each for each in same if each.lang == name.lang or "" in (each.lang, name.lang)]
        for other in same if len({each.concept for each in same}) <= _NAMESAKES else ():
            score = (0.5, 0.7, 0.85)[name.is_label + other.is_label] + 0.05 * (
                name.text.casefold() == other.text.casefold()
            )
            what = "label" if name.is_label and other.is_label else "name"
            pair, sign = (name.concept, other.concept), _Sign(score, f"both have the {what} {name.text!r}")
            signs[pair] = max(signs.get(pair, sign), sign)
    return _by_likeness(ours, theirs) | signs


def _by_likeness(ours: _Side, theirs: _Side) -> dict[Pair, _Sign]:
    """Labels that share their rarer words."""
    numbers: dict[str, int] = {}
    stems = Sets.of(
        (numbers.setdefault(stem_of(word), len(numbers)) for word in words_in(side.labels[concept]))
        for side in (ours, theirs)
        for concept in side.concepts
    )
    counts = np.bincount(stems.members, minlength=len(numbers))
    vectors = unit_vectors(stems, rarities(counts, len(stems)) * (counts < 2_000))
    own, others, signs = vectors[: len(ours.concepts)], vectors[len(ours.concepts) :].T.tocsr(), {}
    for start in range(0, own.shape[0], 1_024):
        near = largest(own[start : start + 1_024] @ others, 2).tocoo()
        for row, column, likeness in zip(near.row.tolist(), near.col.tolist(), near.data.tolist(), strict=True):
            if likeness >= _LEAST_LIKENESS:
                signs[start + row + 1, column + 1] = _Sign(0.5 * likeness, "their labels are alike")
    return signs


class _Members:
    """Over the objects that both have, by name or, where rows are only numbered, by their values."""

    def __init__(self, ours: _Side, theirs: _Side) -> None:
        if (
            ours.model.objects.are_numbered
            and theirs.model.objects.are_numbered
            and ours.model.data
            and theirs.model.data
        ):
            matches = (
                match_rows(ours.model.data, theirs.model.data)
                if _comparable(ours.model, theirs.model)
                else np.zeros(0, int)
            )
            rows, others = matches[matches >= 0], np.flatnonzero(matches >= 0)
        else:
            rows, others = shared_objects(ours.model.objects, theirs.model.objects)
            others = others - len(ours.model.objects)
        self._own, self._other = (
            (side.members(each) if len(each) else Sets.empty(0)).matrix(len(side.labels)).T.tocsr()
            for side, each in ((ours, rows), (theirs, others))
        )
        self._count, self._sizes = len(rows), (self._own.sum(axis=1), self._other.sum(axis=1))

    def best(self) -> Iterator[Pair]:
        others, step = self._other.T.tocsr(), max(1, 2**22 // self._other.shape[0])
        for start in range(0, self._own.shape[0] if self._count else 0, step):
            shared = (self._own[start : start + step] @ others).tocoo()
            rows, count = shared.row + start, shared.data
            own, other = self._sizes[0][rows], self._sizes[1][shared.col]
            overlap = count / (own + other - count)
            is_within = (count >= _WITHIN * own) & (count > 2 * _LEAST_SHARED) & (2 * other < self._count)
            shared.data = (
                overlap * (count >= _LEAST_SHARED) * ((overlap >= _LEAST_OVERLAP) | is_within) * (other < self._count)
            )
            shared.eliminate_zeros()
            near = largest(shared.tocsr(), 2).tocoo()
            yield from zip((near.row + start).tolist(), near.col.tolist(), strict=True)

    def of(self, one: int, other: int) -> tuple[int, int, int]:
        """How many each has, and both."""
        own, theirs = (
            each.indices[each.indptr[at] : each.indptr[at + 1]] for each, at in ((self._own, one), (self._other, other))
        )
        return len(own), len(theirs), len(np.intersect1d(own, theirs)) if len(own) and len(theirs) else 0


def _comparable(one: Hierarchy, other: Hierarchy) -> bool:
    """Rows without names are the same if they agree in most columns that either has."""
    own, theirs = set(one.schema.columns), set(other.schema.columns)
    return type(one.data) is type(other.data) and 2 * len(own & theirs) > len(own | theirs)


def matches(first: Curated[Hierarchy], second: Curated[Hierarchy]) -> list[Match]:
    """The best for each concept of the first, the likeliest first. Pairs that are matched already are left out."""
    ours, theirs = _Side(first), _Side(second)
    named, members = _by_names(ours, theirs), _Members(ours, theirs)
    by_concept: dict[int, list[Match]] = defaultdict(list)
    for one, other in sorted({*named, *members.best()}):
        if one in ours.concepts and other in theirs.concepts:
            iris = first.iri(ours.model.ids[one]), second.iri(theirs.model.ids[other])
            predicate, justification, score, reason = _judged(named.get((one, other)), *members.of(one, other))
            is_known = iris[0] == iris[1] or iris[1] in ours.matched(one) or iris[0] in theirs.matched(other)
            found = Match(
                iris[0],
                ours.labels[one],
                predicate,
                iris[1],
                theirs.labels[other],
                justification,
                round(score, 2),
                reason,
            )
            by_concept[one].append(replace(found, predicate_id="") if is_known else found)
    best = (
        each
        for own in by_concept.values()
        for each in own
        if each.predicate_id and each.confidence >= _RUNNER_UP * max(other.confidence for other in own)
    )
    return sorted(best, key=lambda each: -each.confidence)


def _judged(name: _Sign | None, own: int, theirs: int, shared: int) -> tuple[str, str, float, str]:
    """The predicate, the justification, the score and the reason."""
    if name and min(own, theirs) < _LEAST_SHARED:
        return f"skos:{'exact' if name.score >= 0.85 else 'close'}Match", "semapv:LexicalMatching", *name
    overlap = shared / (own + theirs - shared)
    by_members, reason = (
        overlap * shared / (shared + 1),
        f"{shared:,} of its {own:,} members are among the other's {theirs:,}",
    )
    score = (
        (1 - (1 - name.score) * (1 - by_members)) * (0.5 + min(0.5, shared / min(own, theirs)))
        if name
        else 0.9 * by_members
    )
    if overlap >= _WITHIN and name:
        kind = "exact"
    elif overlap < 0.75 and shared >= _WITHIN * min(own, theirs):
        kind, score = "broad" if own < theirs else "narrow", max(score, 0.3)
    else:
        kind = "close" if overlap >= _LEAST_OVERLAP else "related"
    justification = "CompositeMatching" if name else "InstanceBasedMatching"
    return f"skos:{kind}Match", f"semapv:{justification}", score, f"{name.reason}, and {reason}" if name else reason
