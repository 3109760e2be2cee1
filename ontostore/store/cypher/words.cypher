// The words of a `text`: its runs of letters, marks and digits, in lower case.
// Splitting may cut a rare letter or an emoji in two halves, which are put together again.
[word IN split(text, [' '] + [units IN [split(text, '')] |
    [sign IN units + [i IN range(1, size(units) - 1) WHERE units[i] =~ '\\p{Cs}' | units[i - 1] + units[i]]
      WHERE sign =~ '[^ \\p{L}\\p{M}\\p{Nd}\\p{Cs}]']][0])
  WHERE word <> '' | CASE WHEN NOT word CONTAINS '\u03A3' THEN toLower(word) ELSE
  // A capital sigma is final after a letter that has a case, and before none. Java's own rule is not quite Unicode's.
  [parts IN [[part IN split(word, '\u03A3') | toLower(part)]] | reduce(line = parts[0], i IN range(1, size(parts) - 1) |
    line + CASE
      WHEN line =~ '.*[\\p{IsLowercase}\\p{IsUppercase}&&[^\\p{Mn}\\p{Lm}]][\\p{Mn}\\p{Me}\\p{Lm}]*'
        AND NOT parts[i] + CASE WHEN i < size(parts) - 1 THEN 'a' ELSE '' END
          =~ '[\\p{Mn}\\p{Me}\\p{Lm}]*[\\p{IsLowercase}\\p{IsUppercase}&&[^\\p{Mn}\\p{Lm}]].*'
      THEN '\u03C2'
      ELSE '\u03C3'
    END + parts[i])][0]
END]
