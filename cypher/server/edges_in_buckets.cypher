MATCH (a)-[r]->(b)
WHERE r.load = $load AND abs(coalesce(toIntegerOrNull(r.serial), 0)) % $buckets IN $wanted
RETURN elementId(r) AS element, type(r) AS relation, properties(r) AS properties,
       CASE WHEN a:Talegraph THEN a.id END AS start, a.name AS start_name,
       CASE WHEN b:Talegraph THEN b.id END AS end, b.name AS end_name
