// A tidy `text` without HTML and web addresses.
CASE WHEN none(mark IN ['<', '&', '://', 'www.'] WHERE text CONTAINS mark) THEN text ELSE [parts IN [split(
  // Each entity becomes its sign. One with a number that is not listed is taken for a symbol.
  substring(reduce(line = '', part IN split(' ' + text, '&') | line + CASE
    WHEN line <> '' AND part =~ '#?[0-9A-Za-z]+;.*' THEN [entity IN [split(part, ';')[0]] | coalesce(
      [i IN range(0, size(column.entities) - 1)
        WHERE column.entities[i] = CASE WHEN entity STARTS WITH '#' THEN toLower(entity) ELSE entity END |
        column.signs[i]][0],
      CASE WHEN entity STARTS WITH '#' THEN ' ' ELSE '&' + entity + ';' END
    ) + substring(part, size(entity) + 1)][0]
    ELSE '&' + part
  END), 1),
  '<'
)] | normalize(reduce(line = '', part IN [parts[0]] + [later IN parts[1..] | CASE
  WHEN later =~ '(?iU)(style|script)\\b.*' THEN ''
  WHEN later =~ '(?i)/?[a-z!][^>]*>.*' THEN substring(later, size(split(later, '>')[0]) + 1)
  ELSE later
END] | reduce(kept = line, piece IN split(part, ' ') | kept + ' ' + CASE
  WHEN piece =~ '(?i).*(https?://|www\\.).+'
    THEN left(piece, [i IN range(0, size(piece)) WHERE substring(piece, i) =~ '(?i)(https?://|www\\.).+'][0])
  ELSE piece
END)))][0] END
