// The `cells` of what is `given`: each has its `column`, and a `number` or some `words`. A missing value gives neither.
CALL (given) {
  // Most values can be taken as they are. The others stay pairs, and take the long way.
  WITH [pair IN given | CASE
    WHEN pair[1] IS NULL THEN {column: pair[0], words: coalesce(pair[0].blank, [])}
    ELSE coalesce(CASE pair[0].kind
      WHEN 'number' THEN CASE WHEN -1e308 < pair[1] < 1e308 AND NOT pair[1] IN pair[0].numeric_gaps
        THEN {column: pair[0], number: toFloat(pair[1]), words: []} END
      WHEN 'category' THEN CASE WHEN pair[1] IN pair[0].words THEN {column: pair[0], words: [pair[1]]} END
      WHEN 'cross' THEN CASE pair[1]
        WHEN true THEN {column: pair[0], words: ['yes']} WHEN false THEN {column: pair[0], words: ['no']} END
      WHEN 'tags' THEN CASE WHEN pair[1] IS :: LIST<STRING NOT NULL> AND all(tag IN pair[1] WHERE tag IN pair[0].words)
        THEN {column: pair[0], words: pair[1]} END
      WHEN 'date' THEN CASE WHEN pair[1] IS :: DATE
        THEN {column: pair[0], number: toFloat(datetime({date: pair[1], timezone: 'Z'}).epochSeconds), words: []} END
    END, pair)
  END] AS all
  RETURN [each IN all WHERE each IS :: MAP] AS plain, [each IN all WHERE NOT each IS :: MAP] AS others
}
CALL (others) {
  UNWIND others AS pair
  WITH pair[0] AS column, pair[1] AS value
  // A list may still be printed as text.
  WITH column, CASE
    WHEN (column.step = '[]' OR '[]' IN column.separators) AND value =~ '(?s)\\[\\s*(["\'].*["\'],?\\s*)?\\]'
      THEN [item IN split(
        btrim(substring(value, 1, size(value) - 2), ' ,\t\r\n'),
        reduce(marks = [], quotes IN [['"', '"'], ["'", "'"], ['"', "'"], ["'", '"']] |
          marks + [between IN [', ', ',', ' '] | quotes[0] + between + quotes[1]])
      ) | btrim(item, '"\'')]
    ELSE value
  END AS value
  WITH column, column.kind AS kind, value,
    column.kind IN ['category', 'tags', 'text', 'path'] AND value IS :: LIST<ANY> NOT NULL AS listed
  WITH column, kind, listed,
    [text IN CASE
      // In a list, a node stands for its name.
      WHEN listed THEN [item IN value |
        CASE WHEN item IS :: NODE THEN coalesce(item['name'], item['title'], item['label'], item['id']) ELSE item END]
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
  WITH column, kind, listed,
    [item IN items | CASE WHEN item IS :: STRING AND item CONTAINS "'" THEN substring(reduce(
      line = '',
      part IN split(item, ';') | line + ';' + CASE
        WHEN (line <> '' OR NOT listed) AND part =~ "'+[ \"]*[-=+@\uFF0D\uFF1D\uFF0B\uFF20].*" THEN substring(part, 1)
        ELSE part
      END
    ), 1) ELSE item END] AS items
  WITH column, kind,
    [item IN CASE
      WHEN column.separators <> [] AND NOT listed AND items[0] IS :: STRING
        THEN reduce(tags = [], line IN [each IN items WHERE NOT each IN column.gaps] |
          tags + [tag IN split(line, column.separators) | trim(tag)])
      ELSE items
    END WHERE item IS NOT NULL AND CASE
      WHEN listed AND kind IN ['text', 'category'] THEN true
      WHEN item IS :: STRING THEN NOT item IN column.gaps AND NOT toLower(item) IN coalesce(column.no_quantity, [])
      WHEN item IS :: INTEGER OR item IS :: FLOAT
        THEN NOT isNaN(item) AND NOT item IN coalesce(column.numeric_gaps, [])
      ELSE true
    END] AS items
  WITH column, kind, items, items[0] AS value
  WITH column, kind, items,
    CASE
      WHEN items = [] THEN null
      WHEN kind = 'number' THEN
        $number
      WHEN kind = 'date' THEN
        $date
    END AS number,
    [item IN CASE WHEN kind IN ['number', 'date'] THEN [] ELSE items END | CASE
      WHEN item IS :: STRING THEN item
      WHEN item IS :: FLOAT AND item = toIntegerOrNull(item) THEN toString(toIntegerOrNull(item))
      ELSE toStringOrNull(item)
    END] AS texts
  WITH column, kind, items, number, CASE kind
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
    WHEN 'category' THEN [text IN texts[..1] | reduce(line = text, later IN texts[1..] | line + ', ' + later)]
    ELSE texts
  END AS words
  WITH column, kind, items, number, CASE
    WHEN kind IN ['text', 'path'] THEN words
    ELSE [text IN words |
      $spelt
    ]
  END AS words
  // Nearly every new text has some new word, so that says nothing.
  WITH column, kind, items, number, CASE kind
      WHEN 'text' THEN [i IN range(0, size(words) - 1) WHERE NOT words[i] IN words[..i] | words[i]]
      ELSE words
    END AS words,
    [i IN range(0, size(words) - 1) WHERE kind <> 'text' AND (words[i] IS NULL OR NOT words[i] IN column.words) |
      items[i]] AS strange
  RETURN
    collect({column: column, number: CASE WHEN NOT number IN coalesce(column.numeric_gaps, []) THEN number END, words: words})
      AS read,
    collect(CASE WHEN strange <> [] THEN column.name END) AS unseen,
    // A new word is only unseen, and so is a new number in a column of codes. Infinity less itself is NaN.
    min(CASE WHEN CASE
      WHEN kind IN ['number', 'date'] THEN items <> [] AND (number IS NULL OR isNaN(number - number))
      // Records, or escapes, in a list that was printed.
      WHEN (column.step = '[]' OR '[]' IN column.separators)
        AND any(item IN strange WHERE coalesce(item =~ '\\[ ?["\'{].*|.*\\\\.*', false)) THEN true
      WHEN kind = 'cross' THEN strange <> []
      WHEN kind IN ['text', 'path'] THEN any(item IN items WHERE toStringOrNull(item) IS NULL)
      ELSE any(item IN strange WHERE NOT (item IS :: STRING OR column.coded AND toFloatOrNull(item) IS NOT NULL))
    END THEN 'the value of ' + column.name + ' does not fit its type, ' + kind END) AS problem
}
WITH *, plain + read AS cells
