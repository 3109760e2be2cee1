// The concepts with the given $numbers.
UNWIND $numbers AS number
MATCH (c:Concept {version: $version, number: number})
RETURN number, c.id AS id, c.label AS label, c.size AS size, c.possible_size AS possible_size, c.intent AS intent
