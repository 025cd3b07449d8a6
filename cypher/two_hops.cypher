// Paths of two edges between two keywords, up to $limit for each pair of directions.
// Both ends are given by id: with a list at one end, Ladybug takes 100 times as long.
MATCH (a:Node {id: $a})-[r]->(n)-[s]->(b:Node {id: $b})
WHERE type(r) IN $types AND type(s) IN $types
RETURN true AS r_forward, r.id AS r_id, type(r) AS r_type, r.weight AS r_weight, r.strength AS r_strength, r.source AS r_source,
       r.start_pos AS r_start_pos, r.end_pos AS r_end_pos,
       true AS s_forward, s.id AS s_id, type(s) AS s_type, s.weight AS s_weight, s.strength AS s_strength, s.source AS s_source,
       s.start_pos AS s_start_pos, s.end_pos AS s_end_pos,
       n.id AS n_id, n.name AS n_name, n.subject AS n_subject, n.verb AS n_verb, n.object AS n_object, n.position AS n_position
ORDER BY r_strength + s_strength DESC, r_id, s_id LIMIT $limit
UNION ALL
MATCH (a:Node {id: $a})-[r]->(n)<-[s]-(b:Node {id: $b})
WHERE type(r) IN $types AND type(s) IN $types
RETURN true AS r_forward, r.id AS r_id, type(r) AS r_type, r.weight AS r_weight, r.strength AS r_strength, r.source AS r_source,
       r.start_pos AS r_start_pos, r.end_pos AS r_end_pos,
       false AS s_forward, s.id AS s_id, type(s) AS s_type, s.weight AS s_weight, s.strength AS s_strength, s.source AS s_source,
       s.start_pos AS s_start_pos, s.end_pos AS s_end_pos,
       n.id AS n_id, n.name AS n_name, n.subject AS n_subject, n.verb AS n_verb, n.object AS n_object, n.position AS n_position
ORDER BY r_strength + s_strength DESC, r_id, s_id LIMIT $limit
UNION ALL
MATCH (a:Node {id: $a})<-[r]-(n)-[s]->(b:Node {id: $b})
WHERE type(r) IN $types AND type(s) IN $types
RETURN false AS r_forward, r.id AS r_id, type(r) AS r_type, r.weight AS r_weight, r.strength AS r_strength, r.source AS r_source,
       r.start_pos AS r_start_pos, r.end_pos AS r_end_pos,
       true AS s_forward, s.id AS s_id, type(s) AS s_type, s.weight AS s_weight, s.strength AS s_strength, s.source AS s_source,
       s.start_pos AS s_start_pos, s.end_pos AS s_end_pos,
       n.id AS n_id, n.name AS n_name, n.subject AS n_subject, n.verb AS n_verb, n.object AS n_object, n.position AS n_position
ORDER BY r_strength + s_strength DESC, r_id, s_id LIMIT $limit
UNION ALL
MATCH (a:Node {id: $a})<-[r]-(n)<-[s]-(b:Node {id: $b})
WHERE type(r) IN $types AND type(s) IN $types
RETURN false AS r_forward, r.id AS r_id, type(r) AS r_type, r.weight AS r_weight, r.strength AS r_strength, r.source AS r_source,
       r.start_pos AS r_start_pos, r.end_pos AS r_end_pos,
       false AS s_forward, s.id AS s_id, type(s) AS s_type, s.weight AS s_weight, s.strength AS s_strength, s.source AS s_source,
       s.start_pos AS s_start_pos, s.end_pos AS s_end_pos,
       n.id AS n_id, n.name AS n_name, n.subject AS n_subject, n.verb AS n_verb, n.object AS n_object, n.position AS n_position
ORDER BY r_strength + s_strength DESC, r_id, s_id LIMIT $limit
