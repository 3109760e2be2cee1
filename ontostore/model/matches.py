"""The IRIs by which a concept is matched with those of other vocabularies."""

from ontostore.errors import InputError
from ontostore.model.publication import is_iri

_PREFIXES = {
    "aat": "http://vocab.getty.edu/aat/",
    "dbo": "http://dbpedia.org/ontology/",
    "dbr": "http://dbpedia.org/resource/",
    "dcterms": "http://purl.org/dc/terms/",
    "doi": "https://doi.org/",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "gnd": "https://d-nb.info/gnd/",
    "obo": "http://purl.obolibrary.org/obo/",
    "owl": "http://www.w3.org/2002/07/owl#",
    "schema": "https://schema.org/",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "wd": "http://www.wikidata.org/entity/",
}
# By its grammar `ex:pear` is an IRI too. Only these schemes name things without a host.
_HOSTLESS = ("ark", "did", "geo", "info", "mailto", "tag", "urn")


def expanded(match: str) -> str:
    """A match with a well-known prefix written out."""
    prefix, _, rest = match.partition(":")
    namespace = _PREFIXES.get(prefix.lower())
    return namespace + rest if namespace and rest and not rest.startswith("//") else match


def has_unknown_prefix(match: str) -> bool:
    scheme, _, rest = match.partition(":")
    return not rest.startswith("//") and scheme.lower() not in _HOSTLESS


def check_match(match: str) -> None:
    if not is_iri(match):
        raise InputError(f"The match {match!r} is no absolute IRI. Give one such as https://example.org/fruit#pear.")
    if has_unknown_prefix(match):
        raise InputError(
            f"The match {match!r} has an unknown prefix. Give the whole IRI, such as https://example.org/fruit#pear, "
            f"or use one of {', '.join(_PREFIXES)}."
        )
