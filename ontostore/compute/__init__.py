"""From a context or a space to an ontology, in memory."""
