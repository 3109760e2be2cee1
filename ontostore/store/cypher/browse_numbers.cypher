// The numbers of the concepts with the given $ids, in one pass.
MATCH (c:Concept {version: $version})
WHERE c.id IN $ids
RETURN c.id AS id, c.number AS number
