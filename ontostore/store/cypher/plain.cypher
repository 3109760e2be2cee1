// A tidy `text` without HTML and web addresses.
CASE WHEN none(mark IN ['<', '&', '://', 'www.'] WHERE text CONTAINS mark) THEN text ELSE [parts IN [split(
  // Each entity becomes its sign. One with a number that is not listed is taken for a symbol.
  substring(reduce(line = '', part IN split(' ' + text, '&') | line + CASE
    WHEN line <> '' AND part =~ '#?[0-9A-Za-z]+;.*' THEN [entity IN [split(part, ';')[0]] | coalesce(
      left(split(column.entities, '\n' + CASE WHEN entity STARTS WITH '#' THEN toLower(entity) ELSE entity END + ';')[1], 1),
      CASE WHEN entity STARTS WITH '#' THEN '\uFFFD' ELSE '&' + entity + ';' END
    ) + substring(part, size(entity) + 1)][0]
    ELSE '&' + part
  END), 1),
  '<'
)] | reduce(line = '', piece IN split(normalize(reduce(bare = parts[0], later IN parts[1..] | bare + CASE
  WHEN later =~ '(?U)(style|script)\\b.*' THEN ' '
  WHEN later =~ '/?[a-zA-Z!][^>]*>.*' THEN ' ' + substring(later, size(split(later, '>')[0]) + 1)
  ELSE '<' + later
END)), ' ') | line + ' ' + reduce(kept = piece, start IN ['http://', 'https://', 'www.'] |
  CASE WHEN size(split(kept, start)[0] + start) < size(kept) THEN split(kept, start)[0] ELSE kept END
))][0] END
