// The most specific concepts that certainly hold a new object: those whose core has all of its $neighbours.
UNWIND $neighbours AS neighbour
MATCH (:Object {version: $version, number: neighbour})-[:IN_CORE_OF]->(nearest:Concept)
// `above` lists a concept and all that are more general, whose cores hold the neighbour too.
UNWIND nearest.above AS holder
WITH holder, count(DISTINCT neighbour) AS inside
WHERE inside = size($neighbours)
MATCH (held:Concept {version: $version, number: holder})
// Children have higher numbers, so a concept is most specific when nothing with a higher number lists it.
UNWIND held.above AS number
WITH number, max(holder) AS listed_by
WHERE number = listed_by
RETURN number
