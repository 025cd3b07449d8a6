// All edges of some types that start at some nodes.
// With a plain MATCH after UNWIND, Ladybug scans every edge.
UNWIND $ids AS id
MATCH (a:Talegraph {id: id})
OPTIONAL MATCH (a)-[r]->()
WHERE type(r) IN $types AND r.load IN $loads
RETURN r
