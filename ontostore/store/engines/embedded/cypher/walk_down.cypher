// The most specific concepts of one object that has the top's intent and the attributes numbered $has.
// No rows mean that only the top holds it.
// Going down the spanning tree, by the edges whose attributes it has, reaches each concept that holds it, once.
// A tree has one path to each, so SHORTEST loses none. Without it, each level would take half a megabyte of buffer.
// The step to the parents is in the same pattern: in a MATCH of its own, ladybug 0.18 reads every cover.
MATCH (top:Concept {number: 0})
  <-[:NARROWS* SHORTEST 1..$depth (edge, node | WHERE list_has_all($has, edge.adds))]-(held:Concept)
  -[:SUBCONCEPT_OF]->(parent:Concept)
// Each of those names itself and its parents. Children have higher numbers than their parents,
// so a concept is most specific when nothing with a higher number named it.
UNWIND [held.number, parent.number] AS number
WITH number, max(held.number) AS named_by
WHERE number = named_by
RETURN number
