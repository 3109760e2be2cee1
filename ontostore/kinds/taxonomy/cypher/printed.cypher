// The most specific concepts whose rules the row meets, the smallest first.
CALL (version, has) {
  MATCH (held:OntostorePoint {of: version})
  WHERE held.number >= 0 AND all(condition IN held.needs WHERE condition IN has)
  // `above` lists a concept and all that are more general.
  WITH collect(held) AS holders
  // The top holds every row.
  WHERE holders <> [] OR date('ontostore: ' + version + ' needs `ontostore migrate`, or else `check --repair`') IS NULL
  UNWIND [one IN holders WHERE none(other IN holders WHERE other <> one AND one.number IN other.above)] AS concept
  RETURN concept, [concept.size, concept.number] AS place
}
