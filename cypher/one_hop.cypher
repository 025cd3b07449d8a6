// Edges from one keyword to any of the others.
MATCH (a:Node {id: $id})-[r]->(b)
WHERE type(r) IN $types AND b.id IN $others
RETURN r.id AS r_id, type(r) AS r_type, r.weight AS r_weight, r.strength AS r_strength, r.source AS r_source,
       r.start_pos AS r_start_pos, r.end_pos AS r_end_pos, b.name AS b_name
ORDER BY r_id
