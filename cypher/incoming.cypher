// All edges of some types that end at some nodes.
UNWIND $ids AS id
MATCH (a:Talegraph {id: id})
OPTIONAL MATCH (a)<-[r]-()
WHERE type(r) IN $types AND r.load IN $loads
RETURN r
