// Only labels of our own are named here, so that other people's nodes are never constrained.
// Every statement can be repeated: that is how a migration resumes after a crash.
CREATE CONSTRAINT ontostore_ontology_name IF NOT EXISTS FOR (n:OntostoreOntology) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT ontostore_lease_token IF NOT EXISTS FOR (n:OntostoreLease) REQUIRE n.token IS UNIQUE;

CREATE INDEX ontostore_concept_number IF NOT EXISTS FOR (n:OntostoreConcept) ON (n.version, n.number);
CREATE INDEX ontostore_concept_id IF NOT EXISTS FOR (n:OntostoreConcept) ON (n.version, n.id);
CREATE INDEX ontostore_object_number IF NOT EXISTS FOR (n:OntostoreObject) ON (n.version, n.number);
CREATE INDEX ontostore_attribute_number IF NOT EXISTS FOR (n:OntostoreAttribute) ON (n.version, n.number);
CREATE INDEX ontostore_copy_number IF NOT EXISTS FOR (n:OntostoreCopy) ON (n.of, n.number);
