"""An imported file's statements, as they are changed and then written."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator
from functools import cache, cached_property

from rdflib import BNode, Literal, URIRef

from ontostore.export.nodes import TYPE, Node, Properties, Term, Value, flattened
from ontostore.model import rdf_words
from ontostore.model.rdf_words import OWL, RDF, XL
from ontostore.model.triples import Statement, Triples, literal, literal_parts

_FIRST, _REST, _NIL = f"{RDF}first", f"{RDF}rest", f"{RDF}nil"
_PREFIX = re.compile(r"(?!xml)([A-Za-z][A-Za-z0-9_-]*)?")
_NAMESPACE = re.compile(r'[^\x00-\x20<>"{}|^`\\]+[/#:]')


class Statements:
    def __init__(self, triples: Triples) -> None:
        self._triples, self.by_subject = triples, dict(triples.by_subject())
        self._term = cache(_term)

    def about(self, subject: str) -> list[Statement]:
        return self.by_subject.get(subject, [])

    def values(self, subject: str, predicates: Iterable[str]) -> list[str]:
        return [value for predicate, value in self.about(subject) if predicate in predicates]

    @cached_property
    def uses(self) -> dict[str, list[tuple[str, str]]]:
        """By predicate, the subjects and values that the file had."""
        pairs: dict[str, list[tuple[str, str]]] = {}
        for subject, own in self._triples.by_subject():
            for predicate, value in own:
                pairs.setdefault(predicate, []).append((subject, value))
        return pairs

    def usual(self, predicates: Iterable[str]) -> str:
        """The one that the file uses most, or else the first."""
        return max(predicates, key=lambda predicate: len(self.uses.get(predicate, ())))

    @cached_property
    def _tags(self) -> dict[str, str]:
        """How the file starts its literals of each language. Ours are in lower case, and a query compares the case."""
        starts = {term.partition("\0")[0] for term in self._triples.terms if term.startswith('"@')}
        return {start.lower(): start for start in sorted(starts)}

    def add(self, subject: str, predicate: str, value: str) -> None:
        if "-" in (start := value.partition("\0")[0]) and start.startswith('"@'):
            value = self._tags.get(start, start) + value.removeprefix(start)
        if (predicate, value) not in (own := self.by_subject.setdefault(subject, [])):
            own.append((predicate, value))

    def replace(self, subject: str, old: Statement, value: str | None) -> None:
        """Or remove it. In OWL a remark on a statement repeats that statement, and so goes with it."""
        if old not in (own := self.about(subject)):
            return
        own.remove(old)
        if value is not None:
            self.add(subject, old[0], value)
        for remark in self._remarks.get(subject, ()):
            if {(f"{OWL}annotatedProperty", old[0]), (f"{OWL}annotatedTarget", old[1])} <= set(self.about(remark)):
                self.replace(remark, (f"{OWL}annotatedTarget", old[1]), value)
                if value is None:
                    del self.by_subject[remark]

    def remove(self, subject: str, predicates: Iterable[str], chosen: Callable[[str], object] = bool) -> None:
        for statement in [each for each in self.about(subject) if each[0] in predicates and chosen(each[1])]:
            self.replace(subject, statement, None)

    @cached_property
    def _remarks(self) -> dict[str, list[str]]:
        remarks = defaultdict(list)
        for remark, subject in self.uses.get(f"{OWL}annotatedSource", ()):
            remarks[subject].append(remark)
        return remarks

    def unlist(self, owner: str, predicate: str, items: Container[str]) -> set[str]:
        """Take some items out of a property's lists. Returns the blank nodes that are left without a meaning."""
        spare = set()
        for head in self.values(owner, [predicate]):
            before, link, cell, seen = owner, predicate, head, set()
            while cell not in seen and (first := self.values(cell, [_FIRST])):
                seen.add(cell)
                rest = next(iter(self.values(cell, [_REST])), _NIL)
                if first[0] in items:
                    self.replace(before, (link, cell), None if (before, rest) == (owner, _NIL) else rest)
                    del self.by_subject[cell]
                    spare |= {owner} if (before, rest) == (owner, _NIL) and owner[0] == "_" else set()
                else:
                    before, link = cell, _REST
                cell = rest
        return spare

    def forget(self, things: set[str]) -> None:
        """All that is said of some things or leads to them, with the blank nodes that only they lead to."""
        lists = {cell for cell, _ in self.uses.get(_FIRST, ())} if things else ()
        for owner, own in list(self.by_subject.items()) if lists else ():
            for predicate in {predicate for predicate, value in own if value in lists and predicate != _REST}:
                things |= self.unlist(owner, predicate, things)
        while things:
            held = {value for thing in things for _, value in self.by_subject.pop(thing, ()) if value[0] == "_"}
            for own in self.by_subject.values():
                own[:] = [statement for statement in own if statement[1] not in things]
                held.difference_update(value for _, value in own)
            things = held

    def prefixes(self, further: dict[str, str]) -> dict[str, str]:
        """The file's own that every syntax can write, and some further ones."""
        schemes = {term[1:].partition(":")[0] for term in self._triples.terms if term[0] == "<"} | {"urn"}
        own = {
            prefix: iri
            for prefix, iri in self._triples.prefixes.items()
            if _PREFIX.fullmatch(prefix) and prefix not in schemes
        }
        own = {prefix: iri for prefix, iri in own.items() if _NAMESPACE.fullmatch(iri)}
        return own | {prefix: iri for prefix, iri in further.items() if prefix not in own and iri not in own.values()}

    @property
    def is_changed(self) -> bool:
        return self.by_subject != dict(self._triples.by_subject())

    def take(self, nodes: Iterable[Node]) -> None:
        for subject, statements in (each for node in nodes for each in flattened(node)):
            own = self.by_subject.setdefault(term_of(subject), [])
            own += [(term_of(predicate), term_of(value)) for predicate, values in statements for value in values]

    def around(self, subject: str) -> list[str]:
        """A subject, and the nodes that are part of what is said of it: blank ones, labels of SKOS-XL and remarks."""
        found = {subject: None} | dict.fromkeys(self._remarks.get(subject, ()))
        for each in (waiting := list(found)):
            for predicate, value in self.about(each):
                if (value[0] == "_" or predicate.startswith(XL)) and value not in found:
                    found[value] = None
                    waiting.append(value)
        return [each for each in found if each in self.by_subject]

    def nodes(self, subjects: Iterable[str] | None = None) -> Iterator[Node]:
        term = self._term
        for subject in sorted(self.by_subject) if subjects is None else subjects:
            grouped: dict[tuple[str, str], list[Term]] = {}
            for predicate, value in self.by_subject[subject]:
                grouped.setdefault((predicate, value[0]), []).append(_term(value) if value[0] == '"' else term(value))
            # The values of a node's property are of one type, so a property that has several takes several nodes.
            nodes: list[dict[str, tuple[URIRef, list[Term]]]] = [{}, {}, {}]
            for (predicate, kind), values in grouped.items():
                key = TYPE if (predicate, kind) == (rdf_words.TYPE, "<") else term(predicate)
                next(each for each in nodes if predicate not in each)[predicate] = key, values  # type: ignore[assignment]
            for properties in filter(None, nodes):
                listed: Properties = list(properties.values())
                yield Node(term(subject), listed)  # type: ignore[arg-type]


def term_of(term: Value | None) -> str:
    if isinstance(term, Literal):
        return literal(str(term), term.language or "", str(term.datatype or ""))
    return f"<{term}" if isinstance(term, URIRef) else f"_{term}"


def _term(term: str) -> Term:
    if term[0] != '"':
        return URIRef(term[1:]) if term[0] == "<" else BNode(f"n{term[1:]}")
    text, lang, datatype = literal_parts(term)
    return Literal(text, lang or None, datatype or None, normalize=False)
