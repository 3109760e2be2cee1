// The most specific concepts that may hold a new object: those whose span has one of its $neighbours.
UNWIND $neighbours AS neighbour
MATCH (:Object {version: $version, number: neighbour})-[:IN_SPAN_OF]->(held:Concept)
// Children have higher numbers, so a concept is most specific when nothing with a higher number lists it.
UNWIND held.above AS number
WITH number, max(held.number) AS listed_by
WHERE number = listed_by
RETURN number
