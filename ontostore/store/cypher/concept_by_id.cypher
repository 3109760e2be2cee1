// The concepts whose id starts with $prefix. Two are enough to know that it is ambiguous.
MATCH (c:Concept {version: $version})
WHERE c.id STARTS WITH $prefix
RETURN c.number AS number
LIMIT 2
