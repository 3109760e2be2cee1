"""The IRI of everything in an export. Each is its source's, or follows from the base and its name, so it lasts."""

import re
from functools import cached_property

from rdflib import DCTERMS, OWL, RDF, RDFS, SKOS, XSD, URIRef

from ontostore.export.outline import Outline
from ontostore.export.profile import allows_property, is_reserved
from ontostore.export.whole import is_on_the_web, shared_start
from ontostore.model import rdf_terms
from ontostore.model.publication import base_of, iri_segment, is_iri
from ontostore.model.rdf_source import RdfSource

_PREFIXED = re.compile(r"(.*[/#:])[A-Za-z_][A-Za-z0-9_-]*")
_NOT_WORD = re.compile(rb"[^A-Za-z0-9_]")


def _xml_name(name: str) -> str:
    """RDF/XML writes a property as an element, whose name can hold no percent sign and starts with no digit."""
    escaped = _NOT_WORD.sub(lambda match: b"-%02X" % match[0][0], name.encode()).decode()
    return escaped if escaped[:1].isalpha() else f"_{escaped}"


class Iris:
    def __init__(self, outline: Outline) -> None:
        self._curated, model = outline.curated, outline.model
        self._imported = model.vocabulary.objects if model.vocabulary else {}
        self.base = base_of(outline.publication.name, outline.about.get("base_iri"))
        self._has_base = "base_iri" in outline.about
        self.ontology = URIRef(self.base[:-1])
        self.prefixes = {
            "": self.base,
            **{kind: f"{self.base}{kind}/" for kind in ("attribute", "column", "object", "possibly")},
            "dcterms": str(DCTERMS),
            "ontostore": rdf_terms.NAMESPACE,
            "owl": str(OWL),
            "rdf": str(RDF),
            "rdfs": str(RDFS),
            "skos": str(SKOS),
            "xsd": str(XSD),
        }
        self.source = model.rdf or RdfSource()
        # RDF/XML can write a property only as a prefix and a name. A column with any other gets an IRI of ours, as does
        # one that OWL 2 DL does not allow.
        allowed = {name: own.iri for name, own in self.source.columns.items() if allows_property(own)}
        spelt = {name: match for name, iri in allowed.items() if (match := _PREFIXED.fullmatch(iri))}
        self.properties = {name: self.source.columns[name] for name in spelt}
        namespaces = sorted({match[1] for match in spelt.values()}.difference(self.prefixes.values()))
        self.prefixes |= {f"source{number}": namespace for number, namespace in enumerate(namespaces, 1)}

    @cached_property
    def home(self) -> str:
        """Where it is published: at the base, unless it has none and its imported IRIs are on the web."""
        vocabulary = self._curated.model.vocabulary
        found = shared_start(vocabulary) if vocabulary and not self._has_base else ""
        return found if is_on_the_web(found) else self.base

    def version(self, path: str) -> URIRef:
        """A `path` may be a whole IRI already. Only a release claims a place beside an imported vocabulary's IRIs."""
        start = "" if ":" in path else self.home if path.startswith("release/") else self.base
        # A fragment would name a part of the current document, not another document.
        return URIRef(start.replace("#", "/") + path)

    def concept(self, concept_id: str) -> URIRef:
        return URIRef(self._curated.own_iri(concept_id) or self.base + concept_id)

    def related(self, text: str) -> list[URIRef]:
        """A related concept goes by its id, unless it is elsewhere."""
        is_ours = self._curated.has(text) or text in self._curated.gone
        return [self.concept(text)] if is_ours else [URIRef(text)] if is_iri(text) else []

    def rule(self, concept_id: str) -> URIRef:
        return URIRef(f"{self.base}rule/{concept_id}")

    def upper(self, concept_id: str) -> URIRef:
        return URIRef(self.prefixes["possibly"] + concept_id)

    def attribute(self, name: str) -> URIRef:
        return URIRef(self.prefixes["attribute"] + iri_segment(name))

    def column(self, name: str) -> URIRef:
        return URIRef(self.prefixes["column"] + _xml_name(name))

    def value(self, column: str, word: str) -> URIRef:
        return URIRef(f"{self.base}value/{iri_segment(column)}/{iri_segment(word)}")

    def object(self, name: str) -> URIRef:
        if (individual := self.source.objects.get(name)) and individual.iri and not is_reserved(individual.iri):
            return URIRef(individual.iri)
        if (term := self._imported.get(name, ("_",))[0])[0] == "<":
            return URIRef(term[1:])
        return URIRef(self.prefixes["object"] + iri_segment(name))
