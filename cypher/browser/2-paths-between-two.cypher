// Paths between two words
// Draws the strongest paths of one or two edges, through the first word's 300 strongest neighbours.
WITH 'cat' AS first, 'nap' AS second
MATCH (a:Talegraph) WHERE a.name IN [first, toLower(first)]
MATCH (b:Talegraph) WHERE b.name IN [second, toLower(second)]
WITH a, b, COLLECT { MATCH (l:TalegraphLoad {state: 'live'}) RETURN l.load } AS loads
CALL (a, b, loads) {
  MATCH path = (a)-[r]-(b) WHERE r.load IN loads
  RETURN path, 9 + r.strength AS strength
  UNION ALL
  MATCH (a)-[r]-(middle) WHERE r.load IN loads
  WITH a, b, loads, r, middle ORDER BY r.strength DESC LIMIT 300
  MATCH path = (a)-[r]-(middle)-[s]-(b) WHERE s.load IN loads
  RETURN path, r.strength + s.strength AS strength
}
RETURN path ORDER BY strength DESC LIMIT 12
