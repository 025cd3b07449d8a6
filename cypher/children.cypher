// The words that are forms or derivatives of some words.
UNWIND $ids AS id
MATCH (a:Node {id: id})
OPTIONAL MATCH (a)<-[r]-(b)
WHERE type(r) IN $types
RETURN DISTINCT b.name AS name
ORDER BY name
