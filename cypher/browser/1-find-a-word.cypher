// Find a word
// Draws the strongest edges at a word, an entity or an event.
WITH 'cat' AS word
MATCH (a:Talegraph) WHERE a.name IN [word, toLower(word)]
WITH a, COLLECT { MATCH (l:TalegraphLoad {state: 'live'}) RETURN l.load } AS loads
MATCH (a)-[r]-(b) WHERE r.load IN loads
RETURN a, r, b ORDER BY r.strength DESC LIMIT 25
