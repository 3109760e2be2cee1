// A `text` in the spelling that its `column` has stored, if it has one.
CASE WHEN text IN column.words THEN text ELSE coalesce(
  // In capitals, a sharp s meets ss and a final sigma the other one. But a dotless i must not meet i.
  [folded IN [toUpper(replace(toLower(normalize(text, NFKC)), '\u0131', '\t'))] |
    [i IN range(0, size(column.aliases) - 1)
      WHERE toUpper(replace(column.aliases[i], '\u0131', '\t')) + '.' IN [folded, folded + '.'] |
      column.meant[i]][0]][0],
  text
) END
