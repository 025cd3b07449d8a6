// Suspicious edges
// Lists a word's edges that loop, that another edge denies or reverses, or that lead to a word with no other edge.
WITH 'cat' AS word
MATCH (a:Talegraph {id: 'c:' + toLower(word)})
WITH a, COLLECT { MATCH (l:TalegraphLoad {state: 'live'}) RETURN l.load } AS loads
MATCH (a)-[r]-(b:Concept) WHERE r.load IN loads
WITH r, startNode(r) AS from, endNode(r) AS to, b, type(r) AS relation
WITH r, from, to, relation, CASE
  WHEN from = to THEN 'it loops'
  WHEN EXISTS { (from)-[s]->(to) WHERE type(s) = 'Not' + relation } THEN 'another edge denies it'
  WHEN relation IN ['IsA', 'PartOf', 'MadeOf'] AND EXISTS { (to)-[s]->(from) WHERE type(s) = relation } THEN 'it holds both ways'
  WHEN COUNT { (b)--() } = 1 AND NOT b.name CONTAINS ' ' THEN 'a lone word, perhaps a typo'
END AS why WHERE why IS NOT NULL
RETURN DISTINCT from.name AS start, relation, to.name AS end, r.weight AS weight, r.source AS source, why
ORDER BY why, weight DESC LIMIT 100
