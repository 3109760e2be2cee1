// The first few concepts, which are the most general, whose label holds each of the lower-case $words.
WITH $words AS words
MATCH (c:Concept {version: $version})
WHERE c.number >= 0 AND all(word IN words WHERE toLower(c.label) CONTAINS word)
RETURN c.number AS number
ORDER BY number
LIMIT 12
