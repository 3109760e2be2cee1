"""The few RDF terms of our own, which exports write and the RDF reader recognises."""

NAMESPACE = "urn:ontostore:terms#"

# Annotates an OWL class that helps to define the concepts and is not one itself: "attribute", "rule" or "upper".
AUXILIARY = NAMESPACE + "auxiliary"
# From an approximate concept's OWL class, which holds its certain members, to the class of its possible ones.
UPPER = NAMESPACE + "upper"
# In SKOS, from an object to a most specific concept that may hold it. Certain members use dcterms:subject.
POSSIBLY_IN = NAMESPACE + "possiblyIn"
