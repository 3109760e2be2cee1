WITH $name AS name, $row AS row
$version
// What is `given`: each of the row's values, after its column.
CALL (version, row) {
  UNWIND keys(row) AS text
  WITH row[text] AS value,
    $tidy
    AS key
  OPTIONAL MATCH (column:OntostoreColumn {of: version, key: left(key, 1000), name: key})
  RETURN collect(CASE WHEN column.kind <> 'unused' THEN [properties(column), value] END) AS given, CASE
    WHEN count(DISTINCT key) < count(key) THEN 'the row gives a column twice'
    ELSE min(CASE WHEN column IS NULL THEN 'there is no column ' + key END)
  END AS misnamed
}
$cells
WITH name, version, lookup, cells, unseen,
  CASE WHEN row IS NULL THEN 'the row is null' ELSE coalesce(misnamed, problem) END AS mistake
WHERE mistake IS NULL OR date('ontostore: ' + mistake) IS NULL
WITH name, version, lookup, unseen,
  $described
$placing
// Each `concept` goes by its curator's label, if it has one.
OPTIONAL MATCH (term:OntostoreTerm {ontology: name, id: concept.id})
RETURN concept.id AS id, coalesce(term.label, concept.label) AS label, concept.size AS size, version, unseen
ORDER BY place
