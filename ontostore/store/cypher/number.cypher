// A `value` as a number in the unit of its `column`, or null.
CASE
  WHEN value IS :: INTEGER | FLOAT THEN toFloat(value)
  WHEN value IS :: DURATION THEN value.months * 2629746.0 + value.days * 86400 + value.seconds + value.nanosecondsOfSecond / 1e9
  WHEN value IS :: LOCAL TIME | ZONED TIME THEN ((value.hour * 3600 + value.minute * 60 + value.second + 86400
    - CASE WHEN value IS :: ZONED TIME THEN value.offsetSeconds ELSE 0 END) % 86400 + value.microsecond / 1e6) / column.seconds
  WHEN NOT value IS :: STRING THEN null
  // A time such as 1:30 pm, or 2 days 04:00:00.
  WHEN value =~ column.clock THEN [parts IN [[part IN split(toLower(value), split(' :,+daysapm', '')) WHERE part =~ '.*[0-9].*' |
    toFloat(part)]] | [parts IN [CASE WHEN toLower(value) CONTAINS 'd' THEN parts ELSE [0.0] + parts END] |
    (parts[0] * 86400 + parts[2] * 60 + coalesce(parts[3], 0) + 3600 * CASE
      WHEN value =~ '(?i).*p.*' THEN parts[1] % 12 + 12 WHEN value =~ '(?i).*m[.]?' THEN parts[1] % 12 ELSE parts[1]
    END) / column.seconds][0]][0]
  ELSE [digits IN [btrim(replace(replace(replace(
    normalize(replace(value, coalesce(column.unit, '\n'), ''), NFKC), '\u2212', '-'), '\u2013', '-'), '\u2019', "'"
  ), ' <>=\u2264\u2265')] | [readings IN [[way IN [0, 1] | CASE WHEN digits =~ column.shapes[way] THEN toFloatOrNull(reduce(
      line = '', sign IN split(digits, '') | line + CASE
        WHEN sign = ['.', ','][way] THEN '.' WHEN sign = '(' THEN '-' WHEN sign =~ '[-+0-9eE]' THEN sign ELSE ''
      END
    )) END]] |
    // The stored rows decide what 1,234 means. A bound that is not reached, as in <5, moves in its fifth digit.
    [limit IN [CASE
      WHEN column.way IS NULL AND readings[0] <> readings[1] AND digits CONTAINS ',' THEN null
      ELSE coalesce(readings[coalesce(column.way, 0)], readings[0], readings[1])
    END] | limit + CASE WHEN value =~ '<[^=].*' THEN -1 WHEN value =~ '>[^=].*' THEN 1 ELSE 0 END
      * 10.0 ^ CASE WHEN limit = 0 THEN -5 ELSE floor(log10(abs(limit))) - 4 END][0]
  ][0]][0]
END
