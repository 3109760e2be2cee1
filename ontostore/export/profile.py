"""Which of an RDF source's terms OWL 2 DL allows. Terms of ours take the place of the others."""

import re

from rdflib import OWL, RDF, RDFS, XSD, Literal

from ontostore.model import rdf_terms
from ontostore.model.rdf_source import IRI, RdfProperty, RdfValue

_RESERVED = (*map(str, (OWL, RDF, RDFS, XSD)), rdf_terms.NAMESPACE)
# OWL 2's datatypes from XML Schema. Among those missing are date, time, duration and gYear.
_DATATYPES = {
    f"{XSD}{name}"
    for names in (
        "decimal integer nonNegativeInteger nonPositiveInteger positiveInteger negativeInteger long int short byte",
        "unsignedLong unsignedInt unsignedShort unsignedByte double float boolean hexBinary base64Binary anyURI",
        "string normalizedString token language Name NCName NMTOKEN dateTime dateTimeStamp",
    )
    for name in names.split()
}
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def is_reserved(iri: str) -> bool:
    """Whether the IRI is barred from naming a source's class, property or individual."""
    return iri.startswith(_RESERVED)


def allows_property(own: RdfProperty) -> bool:
    is_allowed = own.iri == str(RDF.type) or not is_reserved(own.iri)
    return is_allowed and own.datatype in ("", IRI, *_DATATYPES) and all(map(_allows_value, own.values.values()))


def _allows_value(value: RdfValue) -> bool:
    if value.datatype == IRI:
        return not is_reserved(value.text)
    if _NOT_IN_XML.search(value.text):
        return False
    return not value.datatype or (
        value.datatype in _DATATYPES and not Literal(value.text, datatype=value.datatype).ill_typed
    )
