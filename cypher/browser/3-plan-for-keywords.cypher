// The plan for some keywords
// Draws what their plans are chosen from: each keyword's strongest facts, those that join two first. The seed decides
// among them; `talegraph tell --explain` links to the plan of one story.
WITH ['love', 'cat', 'beer', 'nap'] AS keywords
WITH [word IN keywords | 'c:' + toLower(word)] AS ids,
     COLLECT { MATCH (l:TalegraphLoad {state: 'live'}) RETURN l.load } AS loads
MATCH (a:Talegraph) WHERE a.id IN ids
CALL (a, ids, loads) {
  MATCH (a)-[r]-(b)
  WHERE r.load IN loads AND (b:Event OR type(r) IN ['CapableOf', 'Desires', 'UsedFor', 'ReceivesAction'] OR r.strength > 1)
  WITH a, ids, loads, r, b ORDER BY r.strength DESC LIMIT 100
  OPTIONAL MATCH (b:Event)-[s]->(other) WHERE other <> a AND other.id IN ids AND s.load IN loads
  RETURN r, b, s, other ORDER BY b.id IN ids OR other IS NOT NULL DESC, r.strength DESC LIMIT 5
}
RETURN a, r, b, s, other
