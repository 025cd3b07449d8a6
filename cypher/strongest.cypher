// The strongest edges of some types at one node, up to $limit in each direction. This bounds every hop through a hub.
// Directed branches: Ladybug misreports the start of an undirected match.
MATCH (a:Talegraph {id: $id})-[r]->()
WHERE type(r) IN $outgoing AND r.load IN $loads
RETURN r ORDER BY r.strength DESC LIMIT $limit
UNION ALL
MATCH (a:Talegraph {id: $id})<-[r]-()
WHERE type(r) IN $incoming AND r.load IN $loads
RETURN r ORDER BY r.strength DESC LIMIT $limit
