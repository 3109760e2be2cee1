// The versions of an ontology share the segments of their rows.
CREATE CONSTRAINT ontostore_segment_hash IF NOT EXISTS FOR (n:OntostoreSegment) REQUIRE (n.ontology, n.hash) IS UNIQUE;

// The printed query looks up more than before. Settling an ontology writes that.
MATCH (o:OntostoreOntology) REMOVE o.settled;
