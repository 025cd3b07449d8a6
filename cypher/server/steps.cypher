// Wraps each query that both stores run, so that many calls of it take one round trip.
// A record of lists for each call comes through the driver faster than a record for each edge.
UNWIND $calls AS call
RETURN COLLECT {
  CALL (call) {
QUERY
  }
  WITH r, startNode(r) AS a, endNode(r) AS b WHERE r IS NOT NULL
  WITH a, b, type(r) AS type, properties(r) AS p
  RETURN [a.id, a.name, a.kind, p.start_position, p.start_pos, p.start_sense,
          b.id, b.name, b.kind, p.end_position, p.end_pos, p.end_sense, type, p.weight, p.strength, p.load]
} AS steps
