// Weigh an edge
// Gives it another weight, above 0. A heavier edge is planned more often. If no row comes back, nothing was recorded.
WITH 'cat' AS start, 'Desires' AS relation, 'nap' AS end, 10.0 AS weight, '' AS note
MATCH (a:Talegraph {name: start})-[r]->(b:Talegraph {name: end}) WHERE type(r) = relation AND weight > 0
WITH DISTINCT a, relation, b, weight, note
CREATE (c:TalegraphCuration {format: 1, id: randomUUID(), time: toString(datetime()), action: 'weight', note: note,
  start: a.id, start_name: a.name, relation: relation, end: b.id, end_name: b.name, weight: weight})
RETURN c.action AS action, a.name AS start, relation, b.name AS end, weight, left(c.id, 8) AS id
