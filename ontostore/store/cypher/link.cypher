MATCH (node) WHERE elementId(node) IN $ids WITH $name AS name, node, {} AS row
// A column's value is taken from the `row`, or else from the node's property.
WITH name, node, last(collect(row)) AS row
WITH name, collect({node: node, row: row}) AS batch
// A transaction holds one of a few gates until it ends. A version is published while all are closed, so no link by
// an earlier one comes later. The `turn` shows whether a link is older than the rows that an update has read.
CALL (name) {
  WITH datetime.transaction().epochMillis % $gates AS number
  MERGE (gate:OntostoreLock {name: 'gate ' + number + ' of ' + name})
  SET gate.turn = coalesce(gate.turn, number) + $gates
  RETURN gate.turn AS turn
}
$version
CALL (name, batch) {
  UNWIND batch AS each
  WITH each.node AS node
  // This locks the node, and leaves it as it was.
  SET node.ontostore_lock = true
  REMOVE node.ontostore_lock
}
// The `fields`: each column, with the key under which this batch has it. All other properties are passed over.
CALL (version, batch) {
  CALL (batch) {
    UNWIND batch AS each
    WITH DISTINCT keys(each.row) + keys(each.node) AS own
    UNWIND own AS text
    WITH DISTINCT text
    RETURN collect({key: text, name:
      $tidy
    }) AS keys
  }
  MATCH (stored:OntostoreColumn {of: version}) WHERE stored.key IS NOT NULL
  WITH keys, collect(properties(stored)) AS columns
  WITH keys, columns, [column IN columns | column.name] AS names
  UNWIND [column IN columns WHERE column.kind <> 'unused'] AS column
  // Case and underscores make no difference. The column `size.width` may be a part of a map, a point or a node.
  WITH column, [each IN keys WHERE each.name = column.name | [each.key]]
    + [each IN keys WHERE NOT each.name IN names
      AND toLower(replace(each.name, '_', ' ')) = toLower(replace(column.name, '_', ' ')) | [each.key]]
    + [each IN keys WHERE column.name STARTS WITH each.name + '.' |
      [each.key] + split(substring(column.name, size(each.name) + 1), '.')] AS ways
  WHERE ways <> [] OR column.blank IS NOT NULL
  RETURN collect({column: column, ways: ways, key: CASE WHEN size(ways) = 1 AND size(ways[0]) = 1 THEN ways[0][0] END})
    AS fields
}
UNWIND batch AS each
WITH name, version, lookup, turn, fields, each.node AS node, each.row AS row
WITH name, version, lookup, turn, node, [field IN fields | [field.column, CASE
  WHEN field.key IS NOT NULL THEN coalesce(row[field.key], node[field.key])
  ELSE reduce(found = null, way IN field.ways | coalesce(found, reduce(
    whole = coalesce(row[way[0]], node[way[0]]),
    part IN way[1..] | CASE
      WHEN whole IS :: POINT NOT NULL THEN CASE part
        WHEN 'x' THEN whole.x WHEN 'y' THEN whole.y WHEN 'z' THEN CASE WHEN whole.crs =~ '(?i).*3d' THEN whole.z END
      END
      WHEN whole IS :: MAP | NODE | RELATIONSHIP THEN whole[part]
      WHEN whole IS :: LIST<MAP> THEN [record IN whole | record[part]]
    END
  )))
END]] AS given
$cells
// A link has `kept` the values that placed it, so that a later version can place it again.
WITH name, version, lookup, turn, node, problem, cells, [cell IN cells WHERE cell.number IS NOT NULL OR cell.words <> [] |
  cell.column.name + coalesce('\t' + toString(cell.number), reduce(line = '', word IN cell.words | line + '\t' + word))
] AS kept
// Nodes that are alike are placed once.
WITH name, version, lookup, turn, problem, collect([node, kept]) AS alike,
  $described
CALL (name, version, lookup, problem, $description) {
  WITH [] AS unseen
  WHERE problem IS NULL
  $placing
  $end
  WITH end, place
  ORDER BY place
  RETURN collect(end) AS ends, collect(end.id) AS concepts
}
UNWIND alike AS each
WITH name, turn, each[0] AS node, each[1] AS kept, ends, concepts, problem
WITH name, turn, node, kept, ends, concepts, problem, [(node)-[edge:IN_CONCEPT]->(end) WHERE $is_our_link | edge] AS old
// A node that `had_row` loses its links to an update that no longer finds it.
WITH name, turn, node, kept, ends, concepts, problem, old,
  CASE WHEN old[0]['object'] IS NOT NULL THEN true ELSE old[0]['had_row'] END AS had_row
FOREACH (edge IN old | DELETE edge)
FOREACH (end IN ends | CREATE (node)-[:IN_CONCEPT {ontology: name, turn: turn, kept: kept, had_row: had_row}]->(end))
RETURN elementId(node) AS node, concepts, problem
