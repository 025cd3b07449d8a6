// The WordNet classes of some words' noun senses, each word's commonest first.
// With a plain MATCH after UNWIND, Ladybug scans every edge.
UNWIND $ids AS id
MATCH (a:Node {id: id})
OPTIONAL MATCH (a)-[r]->(s)
WHERE type(r) = 'HasSense' AND r.start_pos = 'n'
RETURN a.name AS word, s.kind AS kind, r.weight AS weight
ORDER BY word, weight DESC, kind
