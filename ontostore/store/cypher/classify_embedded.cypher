// The most specific concepts of one object that has the top's intent and the attributes numbered $has.
// Going down the spanning tree, by the edges whose attributes it has, reaches each concept that holds it, once.
MATCH (top:Concept {number: 0})<-[:NARROWS*0..$depth (edge, node | WHERE list_has_all($has, edge.adds))]-(held:Concept)
// Each of those names itself and its parents. Children have higher numbers than their parents,
// so a concept is most specific when nothing with a higher number named it.
OPTIONAL MATCH (held)-[:SUBCONCEPT_OF]->(parent:Concept)
UNWIND [held.number, coalesce(parent.number, held.number)] AS number
WITH number, max(held.number) AS named_by
WHERE number = named_by
RETURN number
