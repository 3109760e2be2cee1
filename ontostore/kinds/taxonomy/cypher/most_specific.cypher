// The most specific concepts of an object that meets the conditions numbered $has. The top needs none, so there is one.
// A concept without a rule needs -1, which no object has, and so is reached only from below.
WITH $has AS has
MATCH (held:Concept {version: $version})
WHERE held.number = 0 OR (held.number > 0 AND all(condition IN held.needs WHERE condition IN has))
// `above` lists a concept and all that are more general. Children have higher numbers than their parents,
// so a concept is most specific when nothing with a higher number lists it.
UNWIND held.above AS number
WITH number, max(held.number) AS listed_by
WHERE number = listed_by
RETURN number
