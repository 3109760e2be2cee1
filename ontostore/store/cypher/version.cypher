// The latest `version` of the ontology, and its `lookup`. The query fails if those cannot serve.
CALL (name) {
  OPTIONAL MATCH (ontology:OntostoreOntology {name: name})
  WITH coalesce(ontology.latest, last(ontology.versions)) AS version
  OPTIONAL MATCH (stored:OntostoreLookup {of: version})
  // As a map, since the server warns of each property that no node has.
  WITH version, properties(stored) AS lookup
  CALL (version, lookup) {
    // Concepts are numbered from 0, so a count shows if any is gone. Of a large lattice only the first are counted.
    WITH coalesce(lookup.graph, version) AS graph
    OPTIONAL MATCH (last:OntostoreConcept {version: graph, number: coalesce(lookup.concepts - 1, 0)})
    OPTIONAL MATCH (each:OntostoreConcept {version: graph}) WHERE 0 <= each.number < 2000
    WITH count(last) > 0 AS ends, count(each) AS found, max(each.number) AS highest
    RETURN ends AND (found >= 2000 OR found = coalesce(lookup.concepts, highest + 1)) AS whole
  }
  WITH version, lookup, CASE
    WHEN version IS NULL THEN 'there is no ontology ' + coalesce(toStringOrNull(name), 'of that name')
    WHEN lookup IS NULL THEN 'run `ontostore migrate` first, or else `ontostore check --repair`'
    WHEN NOT lookup.kind IN [$kind, $kind + ' with text']
      THEN version + ' is of another kind, so print its query with `ontostore cypher`'
    // A graph that has just been changed in place may have other concepts by now.
    WHEN NOT whole AND NOT EXISTS { MATCH (now:OntostoreOntology {name: name}) WHERE now.latest <> version }
      THEN 'concepts of ' + version + ' were deleted, so run `ontostore check --repair`'
    ELSE lookup.refusal
  END AS mistake
  // Cypher cannot raise an error, but it quotes a text that is no date.
  WHERE mistake IS NULL OR date('ontostore: ' + mistake) IS NULL
  RETURN version, lookup
}
