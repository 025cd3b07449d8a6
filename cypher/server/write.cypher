// Adds edges with their nodes, in place of those in $stale. An edge gives its ends as places in $nodes.
// The load's count moves in the same transaction, so a batch is written once, whatever is killed or run twice.
MATCH (l:TalegraphLoad {load: $load})
SET l.touched = timestamp()
WITH l WHERE l.written = $written AND l.state = $state
SET l.written = $after
WITH l
CALL () {
  UNWIND $stale AS element
  MATCH ()-[r]->() WHERE elementId(r) = element
  DELETE r
}
CALL () {
  UNWIND $nodes AS row
  MERGE (n:Talegraph {id: row.id})
  // Putting an edge back renames nothing.
  FOREACH (_ IN CASE WHEN $state = 'writing' OR n.name IS NULL THEN [1] ELSE [] END |
    SET n:$(row.label), n.name = row.name, n.kind = row.kind, n.value = row.value)
  RETURN collect(n) AS nodes
}
CALL (nodes) {
  UNWIND $edges AS row
  WITH nodes[row.start] AS a, nodes[row.end] AS b, row
  CREATE (a)-[r:$(row.relation)]->(b)
  SET r = row.properties
}
RETURN l.written AS written
