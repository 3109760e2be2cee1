// The most specific concepts of an object that has the top's intent and the attributes numbered $has.
MATCH (top:Concept {version: $version, number: 0})
// Going down the spanning tree, by the edges whose attributes it has, reaches each concept that holds it, once.
MATCH (top)(()<-[edge:NARROWS WHERE all(attribute IN edge.adds WHERE attribute IN $has)]-())*(held)
// Each of those names itself and its parents. The most specific are named by themselves alone.
UNWIND [held] + [(held)-[:SUBCONCEPT_OF]->(parent) | parent] AS named
WITH named, count(*) AS times
WHERE times = 1
RETURN named.number AS number
