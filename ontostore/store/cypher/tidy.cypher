// A `text` as names are stored: in NFC, with one space for each run of white space and control characters.
CASE WHEN text =~ '[ -~]*' AND NOT text CONTAINS '  ' THEN trim(text) ELSE normalize(trim(reduce(
  line = '',
  word IN split(replace(text, '\u200B', ''), [' '] +
    [sign IN split(text, '') WHERE sign <> ' ' AND sign =~ '[\\p{Z}\\p{Cc}\\x{FEFF}\\x{FFFE}\\x{FFFF}]']) |
  CASE word WHEN '' THEN line ELSE line + ' ' + word END
))) END
