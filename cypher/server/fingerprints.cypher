// A count and a sum for each bucket of each load's edges, which change if an edge is deleted, moved, retyped or altered.
// Cypher has no hash function, so sines scatter the values. $codes has a number for each relation, source and tag.
MATCH (a)-[r]->(b)
WITH type(r) AS type, id(a) AS a, id(b) AS b, properties(r) AS p
WHERE p.load IN $loads
WITH type, a, b, p, coalesce(toIntegerOrNull(p.serial), 0) AS serial, size(keys(p)) AS size,
     toFloatOrNull(p.weight) AS weight
WITH p.load AS load, abs(serial) % $buckets AS bucket, abs(weight) AS weight,
     sin(serial + 0.37 * a + 0.71 * b + size + $codes[type] + 2 * $codes[toStringOrNull(p.source)])
     + sin(serial + 7 * weight + toFloatOrNull(p.strength))
     + CASE WHEN size = 5 THEN 0 ELSE sin(
         reduce(sum = serial, tag IN [p.start_pos, p.end_pos, p.start_sense, p.end_sense] |
                3 * sum + coalesce($codes[toStringOrNull(tag)], size(toStringOrNull(tag)), 0))
         + coalesce(toFloatOrNull(p.start_position), 2) + 3 * coalesce(toFloatOrNull(p.end_position), 2)) END AS mark
RETURN load, bucket, count(*) AS edges, sum(coalesce(toInteger(1e9 * mark), 1)) AS sum,
       sum(toInteger(1000 * CASE WHEN weight > 1e6 THEN 1e6 ELSE weight END)) AS weight
