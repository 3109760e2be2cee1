// The numbers of the attributes that the `cells` give.
reduce(has = [], cell IN cells | has + CASE
  WHEN cell.column.attributes IS NULL THEN []
  WHEN cell.number IS NULL THEN [i IN range(0, size(cell.column.attributes) - 1)
    WHERE cell.column.given_by[i] IN cell.words | cell.column.attributes[i]]
  ELSE [i IN range(0, size(cell.column.attributes) - 1)
    WHERE cell.column.lows[i] <= cell.number < cell.column.highs[i] | cell.column.attributes[i]]
END) AS has
