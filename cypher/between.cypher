// All edges of some types from any of some nodes to any of some others.
UNWIND $ids AS id
MATCH (a:Talegraph {id: id})
OPTIONAL MATCH (a)-[r]->(b)
WHERE type(r) IN $types AND b.id IN $others AND r.load IN $loads
RETURN r
