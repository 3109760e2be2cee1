"""Joins a form, which yields nodes, to a syntax or to an rdflib graph."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property

from rdflib import Graph

from ontostore.export.formats import source_form
from ontostore.export.iris import Iris
from ontostore.export.kept import KeptFile
from ontostore.export.kept.statements import Statements, term_of
from ontostore.export.nodes import Node, flattened
from ontostore.export.outline import Outline
from ontostore.export.owl import owl
from ontostore.export.skos import one_concept, retired_concepts, skos
from ontostore.export.syntaxes import jsonld, ntriples, rdfxml, turtle
from ontostore.model.triples import Triples

FORMS = {"owl": owl, "skos": skos}
_SYNTAXES = {"turtle": turtle, "ntriples": ntriples, "rdfxml": rdfxml, "jsonld": jsonld}


def _nodes(outline: Outline, form: str) -> tuple[Iterable[Node], dict[str, str]]:
    """With the prefixes. An imported file comes back in its own form as it was, but for the edits."""
    iris = Iris(outline)
    if source_form(outline.model) == form:
        kept = KeptFile(outline, iris)
        return kept.nodes(), kept.prefixes()
    return FORMS[form](outline, iris), iris.prefixes


def graph(outline: Outline, form: str) -> Graph:
    (nodes, prefixes), filled = _nodes(outline, form), Graph(bind_namespaces="none")
    for prefix, namespace in prefixes.items():
        filled.bind(prefix, namespace)
    with _quietly():
        for node in nodes:
            for subject, statements in flattened(node):
                for predicate, values in statements:
                    for value in values:
                        filled.add((subject, predicate, value))
    return filled


def document(outline: Outline, form: str, syntax: str) -> Iterator[str]:
    with _quietly():
        yield from _SYNTAXES[syntax](*_nodes(outline, form))


def documents(outline: Outline, form: str, syntaxes: Iterable[str]) -> Iterator[Iterator[str]]:
    """The same as `document` for each syntax, but what they say is worked out once."""
    with _quietly():
        nodes, prefixes = _nodes(outline, form)
        held = list(nodes)
    return (_SYNTAXES[syntax](held, prefixes) for syntax in syntaxes)


class Descriptions:
    """What an export says of each thing by itself: in the form of an imported file, or else in SKOS."""

    def __init__(self, outline: Outline) -> None:
        self._outline, self.iris = outline, Iris(outline)
        self._kept = KeptFile(outline, self.iris) if source_form(outline.model) else None
        self.prefixes = self._kept.prefixes() if self._kept else self.iris.prefixes
        self.whole = self._kept.whole if self._kept else f"<{self.iris.ontology}"

    @cached_property
    def statements(self) -> Statements:
        outline, iris = self._outline, self.iris
        if not self._kept:
            (file := Statements(Triples.of({}, {}))).take(skos(outline, iris))
            return file
        file = self._kept.statements
        # A later release of the source may have dropped a concept without a word.
        file.take([each for each in retired_concepts(outline, iris) if not file.about(term_of(each.subject))])
        return file

    def of_subject(self, subject: str, *syntaxes: str) -> list[str]:
        with _quietly():
            nodes = list(self.statements.nodes(self.statements.around(subject)))
        return [self._written(nodes, syntax) for syntax in syntaxes]

    def of_concept(self, id: str, syntax: str) -> str:
        """It may be deprecated. A lattice may have very many concepts, so the others are not described."""
        outline, iri = self._outline, self.iris.concept(id)
        number = outline.model.numbers.get(id)
        if self._kept:
            return self.of_subject(self.whole if number == 0 else f"<{iri}", syntax)[0]
        if number is None:
            return self._written([each for each in retired_concepts(outline, self.iris) if each.subject == iri], syntax)
        return self._written([one_concept(outline, self.iris, number)], syntax)

    def _written(self, nodes: Iterable[Node], syntax: str) -> str:
        with _quietly():
            return "".join(_SYNTAXES[syntax](nodes, self.prefixes))


@contextmanager
def _quietly() -> Iterator[None]:
    """rdflib logs a traceback for each odd literal or IRI of an imported file."""
    logger = logging.getLogger("rdflib.term")
    was_disabled, logger.disabled = logger.disabled, True
    try:
        yield
    finally:
        logger.disabled = was_disabled
