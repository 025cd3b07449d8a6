// The words of the synsets that a word's senses point to: "lager" reaches "beer" over IsA.
// Commonest senses first. Written as one pattern, Ladybug misapplies the filters and returns wrong rows.
MATCH (a:Node {id: $id})-[r]->(own) WHERE type(r) = 'HasSense'
OPTIONAL MATCH (own)-[s]->(other) WHERE type(s) IN $types
OPTIONAL MATCH (other)<-[t]-(b) WHERE type(t) = 'HasSense'
WITH r, own, s, other, t, b WHERE t.id IS NOT NULL
RETURN r.id AS r_id, type(r) AS r_type, r.weight AS r_weight, r.strength AS r_strength, r.source AS r_source,
       r.start_pos AS r_start_pos, r.end_pos AS r_end_pos,
       s.id AS s_id, type(s) AS s_type, s.weight AS s_weight, s.strength AS s_strength, s.source AS s_source,
       s.start_pos AS s_start_pos, s.end_pos AS s_end_pos,
       t.id AS t_id, type(t) AS t_type, t.weight AS t_weight, t.strength AS t_strength, t.source AS t_source,
       t.start_pos AS t_start_pos, t.end_pos AS t_end_pos,
       own.name AS own_name, other.name AS other_name, b.name AS b_name
ORDER BY r_weight DESC, t_weight DESC, r_id, s_id, t_id LIMIT $limit
