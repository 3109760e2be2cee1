// The words of a `text`: its runs of letters, marks and digits, in lower case.
[word IN split(text, [' '] + [sign IN split(text, '') WHERE sign <> ' ' AND sign =~ '[^\\p{L}\\p{M}\\p{Nd}]'])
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
