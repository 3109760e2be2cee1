// A row's neighbours, and the most specific concepts whose cores hold them all.
WITH name, version, lookup, unseen,
  [cell IN cells WHERE cell.number IS NOT NULL OR cell.words <> [] | cell {.column, .words, number: CASE cell.column.kind
    WHEN 'cross' THEN CASE cell.words[0] WHEN 'yes' THEN 1.0 ELSE 0.0 END
    WHEN 'category' THEN [i IN range(0, coalesce(size(cell.column.levels), 0) - 1)
      WHERE cell.column.levels[i] = cell.words[0] | toFloat(i)][0]
    ELSE cell.number
  END}] AS valued
CALL (version, lookup, valued) {
  // The nearest rows, by Gower's distance. Stored rows are compared in 32-bit floats, and so are these:
  // x * 536870913.0 - (x * 536870913.0 - x) is x rounded to 32 bits.
  UNWIND [cell IN valued WHERE cell.column.places IS NOT NULL AND (cell.number IS NOT NULL
    OR cell.column.nominal OR cell.column.kind = 'tags')] AS cell
  WITH cell, cell.column AS column
  UNWIND range(0, size(column.places) - 1) AS i
  WITH column, column.places[i] AS place, column.weights[i] AS weight, column.if_missing[i] AS if_missing, CASE
    WHEN column.nominal THEN coalesce(cell.number, -1.0)
    WHEN column.kind = 'tags' THEN CASE WHEN column.tags[i] IN cell.words THEN 1.0 ELSE 0.0 END
    ELSE (cell.number / 2 - column.low / 2) / column.half_span
  END AS scaled
  WITH column, place, weight, if_missing, scaled,
    CASE WHEN column.nominal THEN weight WHEN scaled < 0 THEN 0.0 WHEN scaled > 1 THEN weight ELSE scaled * weight END AS x
  WITH column, place, weight, if_missing, scaled, x * 536870913.0 - (x * 536870913.0 - x) AS x
  ORDER BY place
  WITH collect([place, if_missing, CASE WHEN column.nominal THEN scaled ELSE x END, CASE WHEN column.nominal THEN x END]) AS terms,
    sum(weight) AS weight,
    sum(weight * CASE
      WHEN column.nominal THEN 0.0
      WHEN scaled < column.least THEN column.least - scaled
      WHEN scaled > column.most THEN scaled - column.most
      ELSE 0.0
    END) AS beyond
  // Each word of a text or a path has a mass. The last of a column's masses is that of any word that it does not list.
  WITH terms, weight, beyond, [cell IN reduce(found = [], turn IN range(0, coalesce(lookup.with_words, 0) - 1) |
    found + [cell IN valued WHERE cell.column.turn = turn]) | {
      turn: cell.column.turn, total_at: cell.column.total_at, weight: cell.column.weight,
      words: [word IN [i IN range(0, size(cell.words) - 1) WHERE NOT cell.words[i] IN cell.words[..i] | cell.words[i]] |
        ['\n' + word + '\n', cell.column.masses[
        coalesce([i IN range(0, size(cell.column.weighed) - 1) WHERE cell.column.weighed[i] = word][0], -1)]]]
    }] AS texts
  WITH terms, beyond, reduce(sum = weight, text IN texts | sum + text.weight) AS weight,
    [text IN texts | text {.*, total: reduce(sum = 0.0, word IN text.words | sum + word[1])}] AS texts
  WHERE terms <> [] OR texts <> []
  CALL (version, lookup, terms, texts, weight, beyond) {
    MATCH (point:OntostorePoint {of: version}) WHERE point.number >= 0
    WITH point, point.values AS stored
    WITH point, stored, reduce(total = 0.0, term IN terms | reduce(sum = total + CASE
      WHEN isNaN(stored[term[0]]) THEN term[1]
      WHEN stored[term[0]] = term[2] THEN 0.0
      ELSE coalesce(term[3], reduce(x = abs(stored[term[0]] - term[2]), once IN [1] | x * 536870913.0 - (x * 536870913.0 - x)))
    END, once IN [1] | sum * 536870913.0 - (sum * 536870913.0 - sum))) AS total
    // Two sets of words are as alike as their cosine.
    WITH point, reduce(sum = total, text IN texts | sum + text.weight * (1 - CASE
      WHEN stored[text.total_at] = 0 THEN 0.0
      ELSE reduce(shared = 0.0, word IN text.words | shared + CASE WHEN point.tags[text.turn] CONTAINS word[0] THEN word[1] ELSE 0 END)
        / sqrt(text.total * stored[text.total_at])
    END)) AS total
    WITH point, total * 536870913.0 - (total * 536870913.0 - total) AS total
    WHERE lookup.unlike IS NULL OR (total + beyond) / weight <= lookup.unlike
    WITH point, total
    ORDER BY total, point.number
    WITH collect(point) AS points, min(total) AS least
    RETURN reduce(found = [], point IN points[..lookup.nearest] | found + point.rows)[..lookup.nearest] AS neighbours,
      least
  }
  WITH neighbours, (least + beyond) / weight AS distance
  RETURN CASE WHEN distance <= lookup.reach THEN neighbours ELSE [] END AS neighbours
  UNION ALL
  // Or, where a recipe gave a tolerance, all rows that are alike in enough columns.
  WITH [cell IN valued WHERE cell.column.place IS NOT NULL |
    cell {.number, .words, place: cell.column.place, limit: cell.column.limit, are_tags: cell.column.kind IN ['tags', 'text', 'path']}] AS given
  WHERE lookup.needed IS NOT NULL
  MATCH (point:OntostorePoint {of: version}) WHERE point.number >= 0
  WITH given, point, point.values AS stored
  WHERE lookup.needed <= size([cell IN given WHERE CASE
    WHEN cell.are_tags THEN point.tags[cell.place] <> '' AND any(theirs IN [split(point.tags[cell.place], '\n')] WHERE
      size([tag IN theirs WHERE tag IN cell.words]) >= cell.limit * size(reduce(tags = theirs, tag IN cell.words |
        CASE WHEN tag IN tags THEN tags ELSE tags + tag END)))
    ELSE abs(stored[cell.place] - cell.number) <= cell.limit
  END])
  RETURN collect(point.rows[0]) AS neighbours
}
// One of the two has found them. A row that lacks most columns is certainly in the top alone,
// unless its words have enough weight.
WITH name, version, unseen, size([cell IN valued WHERE cell.column.varies]) < lookup.least_known
  AND coalesce(reduce(sum = 0.0, cell IN valued | sum + coalesce(cell.column.weight, 0.0)) < lookup.enough, true) AS scant,
  reduce(found = [], some IN collect(neighbours) | found + some) AS neighbours
CALL (version, scant, neighbours) {
  UNWIND CASE WHEN scant THEN [] ELSE neighbours END AS neighbour
  MATCH (:OntostoreObject {version: version, number: neighbour})-[:IN_CORE_OF]->(core)
  // `above` lists a concept and all that are more general, whose cores hold the neighbour too.
  UNWIND core.above AS holder
  WITH holder, count(DISTINCT neighbour) AS inside
  WHERE inside = size(neighbours)
  WITH collect(holder) AS holders
  UNWIND holders + 0 AS holder
  MATCH (held:OntostoreConcept {version: version, number: holder})
  WITH collect(DISTINCT held) AS holders
  UNWIND [one IN holders WHERE none(other IN holders WHERE other <> one AND one.number IN other.above)] AS concept
  RETURN concept, concept.number AS place
}
