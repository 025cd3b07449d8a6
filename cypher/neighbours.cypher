// The strongest edges of some types at one node, up to $limit in each direction, those of the source $first first.
// Directed branches here and elsewhere: Ladybug misreports the start of an undirected match.
MATCH (a:Node {id: $id})-[r]->(n)
WHERE type(r) IN $outgoing
RETURN true AS r_forward, r.source = $first AS r_first,
       r.id AS r_id, type(r) AS r_type, r.weight AS r_weight, r.strength AS r_strength, r.source AS r_source,
       r.start_pos AS r_start_pos, r.end_pos AS r_end_pos,
       n.id AS n_id, n.name AS n_name, n.subject AS n_subject, n.verb AS n_verb, n.object AS n_object, n.position AS n_position
ORDER BY r_first DESC, r_strength DESC, r_id LIMIT $limit
UNION ALL
MATCH (a:Node {id: $id})<-[r]-(n)
WHERE type(r) IN $incoming
RETURN false AS r_forward, r.source = $first AS r_first,
       r.id AS r_id, type(r) AS r_type, r.weight AS r_weight, r.strength AS r_strength, r.source AS r_source,
       r.start_pos AS r_start_pos, r.end_pos AS r_end_pos,
       n.id AS n_id, n.name AS n_name, n.subject AS n_subject, n.verb AS n_verb, n.object AS n_object, n.position AS n_position
ORDER BY r_first DESC, r_strength DESC, r_id LIMIT $limit
