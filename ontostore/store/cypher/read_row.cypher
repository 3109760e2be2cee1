// The printed query's start. It leaves the `version`, its `lookup`, and the row's `cells`: each has its
// `column`, and a `number` or some `words`. A missing value gives neither. A kind's own part follows.
WITH $name AS name, $row AS row
OPTIONAL MATCH (ontology:OntostoreOntology {name: name})
WITH name, row, coalesce(ontology.latest, last(ontology.versions)) AS version
OPTIONAL MATCH (stored:OntostoreLookup {of: version})
// As a map, since the server warns of each property that no node has.
WITH name, row, version, properties(stored) AS lookup
CALL (version, lookup) {
  // Concepts are numbered from 0, so a count shows if any is gone. Of a large lattice only the first are counted.
  WITH coalesce(lookup.graph, version) AS graph
  OPTIONAL MATCH (last:OntostoreConcept {version: graph, number: coalesce(lookup.concepts - 1, 0)})
  OPTIONAL MATCH (each:OntostoreConcept {version: graph}) WHERE 0 <= each.number < 2000
  WITH count(last) > 0 AS ends, count(each) AS found, max(each.number) AS highest
  RETURN ends AND (found >= 2000 OR found = coalesce(lookup.concepts, highest + 1)) AS whole
}
CALL (version, row) {
  UNWIND keys(row) AS text
  WITH row[text] AS value,
    $tidy
    AS key
  OPTIONAL MATCH (column:OntostoreColumn {of: version, key: left(key, 1000), name: key})
  WITH key, properties(column) AS column, value
  WITH key, column, column.kind AS kind, value,
    column.kind IN ['tags', 'text', 'path'] AND value IS :: LIST<ANY> NOT NULL AS listed
  WITH key, column, kind, listed,
    [text IN CASE
      WHEN kind = 'unused' THEN []
      WHEN listed THEN value
      WHEN '\n' IN column.separators AND value IS :: STRING NOT NULL
        THEN split(value, split('\n \r \u000B \f \u001C \u001D \u001E \u0085 \u2028 \u2029', ' '))
      ELSE [value]
    END | CASE
      WHEN text IS :: STRING NOT NULL THEN
        $tidy
      WHEN valueType(text) STARTS WITH 'UUID' THEN toStringOrNull(text)
      ELSE text
    END] AS items
  // The apostrophe that keeps a spreadsheet from running a formula is no part of a cell.
  WITH key, column, kind, listed,
    [item IN items | CASE WHEN item IS :: STRING AND item CONTAINS "'" THEN substring(reduce(
      line = '',
      part IN split(item, ';') | line + ';' + CASE
        WHEN (line <> '' OR NOT listed) AND part =~ "'+[ \"]*[-=+@\uFF0D\uFF1D\uFF0B\uFF20].*" THEN substring(part, 1)
        ELSE part
      END
    ), 1) ELSE item END] AS items
  WITH key, column, kind,
    [item IN CASE
      WHEN column.separators <> [] AND NOT listed AND items[0] IS :: STRING
        THEN reduce(tags = [], line IN [each IN items WHERE NOT each IN column.gaps] |
          tags + [tag IN split(line, column.separators) | trim(tag)])
      ELSE items
    END WHERE item IS NOT NULL AND CASE
      WHEN listed AND kind = 'text' THEN true
      WHEN item IS :: STRING THEN NOT item IN column.gaps
      WHEN item IS :: INTEGER OR item IS :: FLOAT
        THEN NOT isNaN(item) AND none(gap IN column.gaps WHERE coalesce(toFloatOrNull(gap) = item, false))
      ELSE true
    END] AS items
  WITH key, column, kind, items, items[0] AS value
  WITH key, column, kind, items,
    CASE
      WHEN items = [] THEN null
      WHEN kind = 'number' THEN CASE WHEN value IS :: INTEGER OR value IS :: FLOAT THEN toFloat(value) END
      WHEN kind = 'date' THEN [moment IN [CASE
        WHEN value IS :: ZONED DATETIME THEN value
        WHEN value IS :: LOCAL DATETIME THEN datetime({datetime: value, timezone: 'Z'})
        WHEN value IS :: DATE THEN datetime({date: value, timezone: 'Z'})
        WHEN value =~ '[0-9]{4}-[0-9]{2}-[0-9]{2}' THEN datetime(value + 'T00:00Z')
        WHEN value =~ '[0-9-]{10}[T ][0-9:.]+' THEN datetime(replace(value, ' ', 'T') + 'Z')
        WHEN value =~ '[0-9-]{10}[T ][0-9:.]+[Z+-].*' THEN datetime(replace(value, ' ', 'T'))
      END] | (moment.epochSeconds * 1000000 + moment.microsecond) / 1e6][0]
    END AS number,
    [item IN CASE WHEN kind IN ['number', 'date'] THEN [] ELSE items END | CASE
      WHEN item IS :: STRING THEN item
      WHEN item IS :: FLOAT AND item = toIntegerOrNull(item) THEN toString(toIntegerOrNull(item))
      ELSE toStringOrNull(item)
    END] AS texts
  WITH key, column, kind, items, number, CASE kind
    WHEN 'text' THEN [text IN [text IN [reduce(line = '', text IN texts | line + ' ' + coalesce(text, ''))] |
      $plain
      ] |
      $words
      ][0]
    // With a path, a row has all those above it. The step `[]` says that a list holds the levels of one path.
    WHEN 'path' THEN reduce(paths = [], path IN CASE column.step
      WHEN '[]' THEN [reduce(line = '', text IN texts | line + '>' + text)]
      ELSE texts
    END | paths + reduce(
      above = [],
      level IN [part IN split(replace(path, column.step, '>'), '>') WHERE trim(part) <> '' | trim(part)] |
      above + [text IN [coalesce(last(above) + ' > ', '') + level] |
        $spelt
      ]
    ))
    ELSE [text IN texts |
      $spelt
    ]
  END AS words
  // Nearly every new text has some new word, so that says nothing.
  WITH key, column, kind, items, number, CASE kind
      WHEN 'text' THEN [i IN range(0, size(words) - 1) WHERE NOT words[i] IN words[..i] | words[i]]
      ELSE words
    END AS words,
    [i IN range(0, size(words) - 1) WHERE kind <> 'text' AND (words[i] IS NULL OR NOT words[i] IN column.words) |
      items[i]] AS strange
  RETURN
    collect({column: column, number: number, words: words}) AS cells,
    collect(CASE WHEN strange <> [] THEN key END) AS unseen,
    // A new word is only unseen, and so is a new number in a column of codes.
    min(CASE
      WHEN column IS NULL THEN 'there is no column ' + key
      WHEN CASE
        WHEN kind IN ['number', 'date'] THEN items <> [] AND (number IS NULL OR abs(number) > 1.7976931348623157e308)
        // A list that is still printed as text.
        WHEN (column.step = '[]' OR '[]' IN column.separators) AND items[0] =~ '\\[ ?["\'{].*' THEN true
        WHEN kind = 'cross' THEN strange <> []
        WHEN kind IN ['text', 'path'] THEN any(item IN items WHERE NOT (item IS :: STRING OR item IS :: INTEGER))
        ELSE any(item IN strange WHERE NOT (item IS :: STRING OR column.coded AND toFloatOrNull(item) IS NOT NULL))
      END THEN 'the value of ' + key + ' does not fit its type, ' + kind
    END) AS mistake,
    count(DISTINCT key) < count(key) AS repeats
}
WITH name, version, lookup, cells, unseen, CASE
  WHEN version IS NULL THEN 'there is no ontology ' + coalesce(toStringOrNull(name), 'of that name')
  WHEN lookup IS NULL THEN 'run `ontostore migrate` first, or else `ontostore check --repair`'
  WHEN NOT lookup.kind IN [$kind, $kind + ' with text']
    THEN version + ' is of another kind, so print its query with `ontostore cypher`'
  // A graph that has just been changed in place may have other concepts by now.
  WHEN NOT whole AND NOT EXISTS { MATCH (now:OntostoreOntology {name: name}) WHERE now.latest <> version }
    THEN 'concepts of ' + version + ' were deleted, so run `ontostore check --repair`'
  WHEN row IS NULL THEN 'the row is null'
  WHEN repeats THEN 'the row gives a column twice'
  ELSE coalesce(lookup.refusal, mistake)
END AS mistake
// Cypher cannot raise an error, but it quotes a text that is no date.
WHERE mistake IS NULL OR date('ontostore: ' + mistake) IS NULL
