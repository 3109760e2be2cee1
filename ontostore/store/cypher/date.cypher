// A `value` as seconds since 1970, or null. No text is left to Cypher's own parser, which fails on the 30th of February.
CASE
  WHEN value IS :: DATE | LOCAL DATETIME | ZONED DATETIME THEN [moment IN [CASE
    WHEN value IS :: DATE THEN datetime({date: value, timezone: 'Z'})
    WHEN value IS :: LOCAL DATETIME THEN datetime({datetime: value, timezone: 'Z'})
    ELSE value
  END] WHERE 1 <= moment.year <= 9999 | (moment.epochSeconds * 1000000 + moment.microsecond) / 1e6][0]
  ELSE [text IN [toLower(toStringOrNull(value))] WHERE any(shape IN column.shapes WHERE text =~ shape) |
    // The runs of digits before the first colon, after it, and in the zone. And the month, if that is named.
    [parts IN [[later IN [split(substring(text, size(split(text, ':')[0])), ['+', '-'])] | {
      runs: [part IN [split(text, ':')[0], later[0], coalesce(later[1], '')] |
        [run IN split(part, [sign IN split(text + ' ', '') WHERE NOT sign =~ '[0-9]']) WHERE run <> '']],
      month: [word IN split(text, split('0123456789 ./,:-', '')) WHERE word IN column.month_names |
        column.months[[i IN range(0, size(column.months) - 1) WHERE column.month_names[i] = word][0]]][0]
    }][0]] | [when IN [[runs IN [CASE WHEN text CONTAINS ':' THEN parts.runs[0][..-1] ELSE parts.runs[0] END] | {
      // The year, the month and the day.
      day: [each IN CASE
        WHEN parts.month IS NOT NULL THEN [last(runs), toString(parts.month), CASE size(runs) WHEN 1 THEN '1' ELSE runs[0] END]
        WHEN text =~ '.*[a-z]{3}.*' AND size(runs) < 3 THEN []
        WHEN size(runs[0]) = 8 THEN [left(runs[0], 4), substring(runs[0], 4, 2), right(runs[0], 2)]
        WHEN size(runs[0]) = 4 THEN runs + '1'
        WHEN text =~ '[0-9]+[.].*' OR toInteger(runs[0]) > 12 OR toInteger(runs[0]) = toInteger(runs[1])
          OR (column.way = 0 AND toInteger(runs[1]) <= 12) THEN [runs[2], runs[1], runs[0]]
        WHEN column.way = 1 OR toInteger(runs[1]) > 12 THEN [runs[2], runs[0], runs[1]]
        ELSE []
      END | toInteger(each)],
      short: size(last(runs)) = 2 AND size(runs[0]) < 4,
      hour: [hour IN [CASE WHEN text CONTAINS ':' THEN toInteger(last(parts.runs[0])) ELSE 0 END] | CASE
        WHEN text =~ '.*:.*p[.]?m.*' THEN hour % 12 + 12 WHEN text =~ '.*:.*a[.]?m.*' THEN hour % 12 ELSE hour
      END][0],
      minute: toInteger(coalesce(parts.runs[1][0], '0')),
      second: toFloat(coalesce(parts.runs[1][1], '0') + '.' + left(coalesce(parts.runs[1][2], '0'), 6)),
      east: CASE WHEN text =~ '.*:.*-.*' THEN -1 ELSE 1 END * [zone IN [parts.runs[2] + ['0', '0']] | CASE
        WHEN size(zone[0]) > 2 THEN toInteger(zone[0]) / 100 * 3600 + toInteger(zone[0]) % 100 * 60
        ELSE toInteger(zone[0]) * 3600 + toInteger(zone[1]) * 60
      END][0]
    }][0]] WHERE 1 <= when.day[1] <= 12 AND when.hour < 24 AND when.minute < 60 AND when.second < 60 | [start IN [datetime({
      year: when.day[0] + CASE WHEN NOT when.short THEN 0 WHEN when.day[0] < 69 THEN 2000 ELSE 1900 END,
      month: when.day[1], timezone: 'Z'
    }) + duration({days: when.day[2] - 1})] WHERE start.month = when.day[1] |
      start.epochSeconds + when.hour * 3600 + when.minute * 60 - when.east + when.second][0]][0]][0]
  ][0]
END
