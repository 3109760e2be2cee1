// The first few concepts, which are the most general, whose label holds each of the lower-case $words.
// `all` is slow on the embedded engine, so the $longest word is tested alone first.
MATCH (c:Concept {version: $version})
WHERE c.number >= 0 AND toLower(c.label) CONTAINS $longest
WITH c.number AS number, toLower(c.label) AS label, $words AS words
WHERE all(word IN words WHERE label CONTAINS word)
RETURN number
ORDER BY number
LIMIT 12
