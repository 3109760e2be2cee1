// The most specific concepts whose attributes the row has. An object that lacks what all stored ones have is in no concept.
WITH * WHERE all(attribute IN lookup.top WHERE attribute IN has)
MATCH (top:OntostoreConcept {version: version, number: 0})
CALL (top, has) {
  // Going down the spanning tree, by the edges whose attributes it has, reaches each concept that holds it, once.
  MATCH (top)(()<-[edge:NARROWS WHERE all(attribute IN edge.adds WHERE attribute IN has)]-())*(held)
  // Each of those names itself and its parents. The most specific are named by themselves alone.
  UNWIND [held] + [(held)-[:SUBCONCEPT_OF]->(parent) | parent] AS concept
  WITH concept, count(*) AS times
  WHERE times = 1
  RETURN concept, -concept.number AS place
}
