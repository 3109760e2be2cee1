"""Reading a hierarchy that people made: SKOS, OWL, a list of paths or a table of concepts."""
