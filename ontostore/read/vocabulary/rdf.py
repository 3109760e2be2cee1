"""The concepts and the objects of SKOS, OWL or RDFS. Nothing is inferred: the stated links make the order."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from ontostore.errors import InputError, TooLargeError, option
from ontostore.model import rdf_terms
from ontostore.model import rdf_words as terms
from ontostore.model.concept_words import Words, all_texts, name_of
from ontostore.model.rdf_words import DC, DCTERMS, OWL, RDF, RDFS, SKOS, TYPE, local_name, words_of
from ontostore.model.sets import Sets
from ontostore.model.space import Given
from ontostore.model.triples import Statement, Triples, literal_parts
from ontostore.model.vocabulary import TOP_ID, Entry, Listed, SourceForm, Vocabulary
from ontostore.read import text
from ontostore.read.rdf import BASE
from ontostore.read.vocabulary.statements import read_statements
from ontostore.text.formatting import counted, listed
from ontostore.text.names import clean_name, distinct_names, id_of, unused_id

_BUILT_IN = (RDF, RDFS, OWL, SKOS, "<http://www.w3.org/2001/XMLSchema#", f"<{rdf_terms.NAMESPACE}")
_OUR_ID = re.compile(r"[/#:]([0-9a-f]{32})\Z")
_COLLECTIONS = (f"{SKOS}Collection", f"{SKOS}OrderedCollection")
_WHOLES = (f"{SKOS}ConceptScheme", f"{OWL}Ontology")
_TITLES = (f"{DCTERMS}title", f"{DC}title", "<https://schema.org/name", "<http://schema.org/name")
_DESCRIPTIONS = (f"{DCTERMS}description", f"{DC}description", f"{DCTERMS}abstract")
_NOUNS = {"skos": "SKOS concept", "owl": "OWL class"}
_MAX_MEMBERSHIPS = 30_000_000

Pair = tuple[str, str]


class RdfFile:
    """Things go by their terms. `form` says whether SKOS concepts or OWL classes are meant; by default the more."""

    def __init__(
        self, path: str | os.PathLike[str], suffix: str, form: str | None = None, base: str | None = None
    ) -> None:
        self.where = text.name_of(path)
        self._statements, self._prefixes = read_statements(path, suffix, base)
        self._by_predicate: dict[str, list[Pair]] = defaultdict(list)
        for subject, own in self._statements.items():
            for predicate, value in own:
                self._by_predicate[predicate].append((subject, value))
        self._of_type: dict[str, list[str]] = defaultdict(list)
        for subject, kind in self._pairs(TYPE):
            self._of_type[kind].append(subject)
        self._found = {"skos": self._skos_concepts(), "owl": self._classes()}
        is_skos = form == "skos" if form else len(self._found["skos"]) >= len(self._found["owl"])
        self.form: SourceForm = "skos" if is_skos else "owl"
        self.concepts = self._found[self.form]

    def _about(self, subject: str) -> list[Statement]:
        return self._statements.get(subject, [])

    def _pairs(self, *predicates: str) -> list[Pair]:
        return [pair for predicate in predicates for pair in self._by_predicate.get(predicate, ())]

    def _links(self, up: Iterable[str], down: Iterable[str]) -> list[Pair]:
        return [*self._pairs(*up), *((child, parent) for parent, child in self._pairs(*down))]

    def _typed(self, *kinds: str) -> list[str]:
        """The things of some types, or of the file's own kinds of those."""
        wanted, subclasses = set(kinds), self._pairs(f"{RDFS}subClassOf")
        while more := {child for child, parent in subclasses if parent in wanted} - wanted:
            wanted |= more
        return [subject for kind, subjects in self._of_type.items() if kind in wanted for subject in subjects]

    def _named(self, candidates: Iterable[str], avoided: Iterable[str]) -> dict[str, None]:
        """In the order of the file."""
        found = {
            term for term in set(candidates).difference(avoided) if term[0] == "<" and not term.startswith(_BUILT_IN)
        }
        return dict.fromkeys(
            [*filter(found.__contains__, self._statements), *sorted(found.difference(self._statements))]
        )

    def _skos_concepts(self) -> dict[str, None]:
        links = self._links((*terms.UP["skos"], terms.FAR_UP), (*terms.DOWN["skos"], terms.FAR_DOWN))
        tops = [concept for concept, _ in self._links([terms.TOP_OF], [terms.HAS_TOP])]
        labelled = {subject for subject, _ in self._pairs(f"{SKOS}prefLabel")}
        retired = labelled.intersection(self._deprecated).difference(subject for subject, _ in self._pairs(TYPE))
        typed, collections = self._typed(f"{SKOS}Concept"), self._typed(*_COLLECTIONS)
        avoided = {*self._typed(*_WHOLES), *collections}.difference(typed)
        found = self._named([*typed, *tops, *retired, *(end for link in links for end in link)], avoided)
        return found or self._named(collections, ())

    def _classes(self) -> dict[str, None]:
        typed = [
            each for kind in (f"{OWL}Class", f"{RDFS}Class", f"{OWL}DeprecatedClass") for each in self._of_type[kind]
        ]
        linked = [end for link in self._pairs(*terms.UP["owl"]) for end in link]
        linked += [end for link in self._pairs(f"{OWL}equivalentClass") for end in link if self._of_type.get(end)]
        return self._named(
            [*typed, *linked], [*self._tops, *(each for each, _ in self._pairs(f"<{rdf_terms.AUXILIARY}"))]
        )

    @cached_property
    def _tops(self) -> list[str]:
        same = self._pairs(f"{OWL}equivalentClass")
        return [one for one, other in same if other == terms.THING and one[0] == "<"][:1]

    @cached_property
    def _deprecated(self) -> set[str]:
        marked = {subject for subject, value in self._pairs(terms.DEPRECATED) if terms.is_true(value)}
        return marked.union(self._of_type[f"{OWL}DeprecatedClass"])

    @cached_property
    def parents(self) -> dict[str, list[str]]:
        """A link that skips levels counts only for a concept that has no other."""

        def of(links: list[Pair]) -> dict[str, list[str]]:
            found: dict[str, list[str]] = defaultdict(list)
            for child, parent in links:
                if child in self.concepts and parent in self.concepts and parent not in found[child]:
                    found[child].append(parent)
            return found

        far = self._links([terms.FAR_UP], [terms.FAR_DOWN]) if self.form == "skos" else []
        return {**of(far), **of(self._links(terms.UP[self.form], terms.DOWN[self.form]))}

    @cached_property
    def _same(self) -> dict[str, list[str]]:
        same: dict[str, list[str]] = defaultdict(list)
        for one, other in self._links([f"{OWL}equivalentClass"], [f"{OWL}equivalentClass"]):
            same[one] += [other] if other in self.concepts and not one.startswith(_BUILT_IN) else []
        return same

    def _items(self, head: str) -> Iterator[str]:
        seen = set()
        while cell := dict(self._about(head)):
            if head in seen:
                raise InputError("An owl:oneOf list runs in a circle. End it with rdf:nil.")
            seen.add(head)
            yield from filter(None, [cell.get(f"{RDF}first")])
            head = cell.get(f"{RDF}rest", "")

    @cached_property
    def objects(self) -> dict[str, tuple[str, list[str]]]:
        """By name: each one's term, and its concepts. Classes that are said to be equivalent share their members."""
        stated = self._links(terms.MEMBER_OF, terms.HAS_MEMBER)
        stated += [(item, kind) for kind, head in self._pairs(f"{OWL}oneOf") for item in self._items(head)]
        anything = {terms.THING, f"{OWL}NamedIndividual", *self._tops} if self.form == "owl" else set()
        others = {*self.concepts, *self._tops, *self._typed(*_WHOLES, *_COLLECTIONS)}
        found: dict[str, list[str]] = defaultdict(list)
        for member, kind in stated:
            own = [kind] * (kind in self.concepts) + self._same.get(kind, [])
            if (own or kind in anything) and member[0] != '"' and member not in others:
                found[member] += own
        names = {term: self._label(term) for term in found}
        ordered = sorted(found, key=lambda term: (names[term], term))
        distinct = distinct_names(map(names.__getitem__, ordered))
        return {name: (term, list(dict.fromkeys(found[term]))) for name, term in zip(distinct, ordered, strict=True)}

    def _texts(self, subject: str, predicates: Iterable[str]) -> list[str]:
        values = (value for predicate, value in self._about(subject) if predicate in predicates and value[0] == '"')
        return [text for value in values if (text := clean_name(literal_parts(value)[0]))]

    def _label(self, term: str) -> str:
        given = name_of(words_of(term, self._about)) or next(iter(self._texts(term, _TITLES)), None)
        return given or (local_name(term[1:]) if term[0] == "<" else "unnamed")

    def descriptions(self) -> list[str]:
        """What is written about each object, beyond its name."""

        def described(name: str, term: str) -> str:
            words = words_of(term, self._about)
            texts = [*self._texts(term, _TITLES + _DESCRIPTIONS), *all_texts(words, "definition")]
            return " ".join(text for text in dict.fromkeys(texts) if text != name)

        return [described(name, term) for name, (term, _) in self.objects.items()]

    @cached_property
    def _ids(self) -> dict[str, str]:
        """A concept of one of our own exports keeps its id."""
        ids: dict[str, str] = {}
        taken = {TOP_ID}
        for term in sorted(self.concepts):
            ours = _OUR_ID.search(term)
            ids[term] = unused_id(ours[1] if ours else id_of(f"iri {term[1:]}"), taken)
            taken.add(ids[term])
        return ids

    def vocabulary(self) -> Vocabulary:
        if not self.concepts:
            noun = "SKOS concept or OWL class" if not any(self._found.values()) else _NOUNS[self.form]
            raise InputError(f"{self.where} has no {noun}. Imports are not followed, so give the file that has them.")
        ids, successors = self._ids, dict(self._pairs(*terms.REPLACED_BY))
        tops = {concept for concept, _ in self._links([terms.TOP_OF], [terms.HAS_TOP])}

        def concept(term: str) -> Listed:
            words = words_of(term, self._about)
            if "related" in words:
                words["related"] = {"": tuple(ids.get(f"<{iri}", iri) for iri in words["related"][""])}
            entry, parents = (
                Entry(term[1:], words, is_top=term in tops),
                [ids[each] for each in self.parents.get(term, ())],
            )
            name = "" if "label" in words else self._label(term)
            return Listed(ids[term], name, entry, parents, term in self._deprecated, ids.get(successors.get(term, "")))

        return Vocabulary.of(
            self.form,
            list(map(concept, self.concepts)),
            top=self._tops[0][1:] if self._tops and self.form == "owl" else "",
            objects={name: (term, [ids[each] for each in own]) for name, (term, own) in self.objects.items()},
            triples=Triples.of(self._statements, self._prefixes),
        )

    def notes(self) -> Iterator[str]:
        yield f"Kept all {counted(sum(map(len, self._statements.values())), 'triple')} of {self.where}."
        other = "owl" if self.form == "skos" else "skos"
        if 10 * (count := len(self._found[other].keys() - self.concepts)) > len(self.concepts):
            yield (
                f"Its {_NOUNS[self.form]}{'e' * (other == 'skos')}s make the hierarchy. To take the {count:,} of "
                f"{other.upper()} instead, give {option('as_', other)}."
            )
        if imports := [iri[1:] for _, iri in self._pairs(f"{OWL}imports") if iri[0] == "<"]:
            others = listed(list(map(clean_name, imports)), 3)
            yield f"It imports {others}. Nothing is fetched, so only its own concepts are here."
        if any(term.startswith(BASE, 1) for term in self.concepts):
            yield f"Its IRIs are relative, and now start with {BASE}. Say what they start with by {option('base_iri')}."
        yield from self.notes_on_literals()

    def notes_on_literals(self) -> Iterator[str]:
        """A link to the text "tool" is none to the concept of that name, though its author surely meant one."""
        shown = {f"{RDFS}subClassOf": "rdfs", f"{SKOS}broader": "skos", f"{SKOS}narrower": "skos", TYPE: "rdf"}
        for predicate, prefix in (shown | {f"{DCTERMS}subject": "dcterms"}).items():
            pairs = (pair for pair in self._pairs(predicate) if pair[1][0] == '"')
            wholes = self._of_type[_WHOLES[0]] + self._of_type[_WHOLES[1]]
            if found := sorted(
                (local_name(one[1:]), literal_parts(text)[0]) for one, text in pairs if one not in wholes
            ):
                yield (
                    f"Passed over {counted(len(found), 'statement')} with text where an IRI belongs, such as "
                    f'{found[0][0]} {prefix}:{local_name(predicate)} "{clean_name(found[0][1])[:60]}".'
                )

    def given(self) -> Given:
        """The concepts that have members, as sets to approximate."""
        extents: dict[str, set[int]] = defaultdict(set)
        for number, (_, own) in enumerate(self.objects.values()):
            for concept in own:
                extents[concept].add(number)
        memberships = 0
        for concept, members in [(concept, set(members)) for concept, members in extents.items()]:
            for ancestor in self._ancestors(concept):
                memberships += len(members)
                extents[ancestor] |= members
            if memberships > _MAX_MEMBERSHIPS:
                raise TooLargeError(f"{self.where} has more than {_MAX_MEMBERSHIPS:,} memberships. Give a part of it.")
        if not (labels := {term: self._label(term) for term in extents.keys() - self._deprecated}):
            raise InputError(
                f"{self.where} has no class or SKOS concept with members, and only sets of objects can be "
                "approximated. State members with rdf:type or dcterms:subject, or store it as it is with `import`. "
                "Imports are not followed."
            )
        kept, members_ = (
            sorted(labels, key=lambda term: (labels[term], term)),
            [term for term, _ in self.objects.values()],
        )
        return Given(
            list(self.objects),
            names=distinct_names(map(labels.__getitem__, kept)),
            words=list(map(self._carried_words, kept)),
            object_labels=[
                {tag: texts[0] for tag, texts in words_of(term, self._about).get("label", {}).items()}
                for term in members_
            ],
            sets=Sets.of(map(extents.__getitem__, kept)),
            aliases=[(local_name(term[1:]), clean_name(term[1:])) if term[0] == "<" else () for term in members_],
            notes=list(self.notes_on_literals()),
        )

    def _ancestors(self, start: str) -> set[str]:
        """A deprecated concept leads to its successor too."""
        found, waiting = set[str](), [start]
        while waiting:
            if (term := waiting.pop()) not in found:
                found.add(term)
                after = (
                    value for key, value in self._about(term) if key in terms.REPLACED_BY and value in self.concepts
                )
                waiting += (term in self._deprecated and list(after)) or self.parents.get(term, ())
                waiting += self._same.get(term, ())
        return found

    def _carried_words(self, term: str) -> Words:
        """An approximation is another concept than its source, so it matches that closely. One name needs no words."""
        words = words_of(term, self._about)
        for field in ("related", *["label"] * (not any(words.get("label", {})))):
            words.pop(field, None)  # type: ignore[call-overload]
        if not term.startswith(BASE, 1) and not _OUR_ID.search(term):
            words["close_match"] = {"": (term[1:], *all_texts(words, "close_match"))}
        return words
