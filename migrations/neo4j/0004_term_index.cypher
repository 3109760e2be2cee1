// To find a term by its label. The label itself is left out, since one may be longer than an index allows.
CREATE INDEX ontostore_term_ontology IF NOT EXISTS FOR (n:OntostoreTerm) ON (n.ontology);
