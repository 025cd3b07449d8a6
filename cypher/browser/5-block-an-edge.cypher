// Block an edge
// Keeps it out of every plan from now on. If no row comes back, there is no such edge.
WITH 'cat' AS start, 'Desires' AS relation, 'nap' AS end, '' AS note
MATCH (a:Talegraph {name: start})-[r]->(b:Talegraph {name: end}) WHERE type(r) = relation
WITH DISTINCT a, relation, b, note
CREATE (c:TalegraphCuration {format: 1, id: randomUUID(), time: toString(datetime()), action: 'block', note: note,
  start: a.id, start_name: a.name, relation: relation, end: b.id, end_name: b.name})
RETURN c.action AS action, a.name AS start, relation, b.name AS end, left(c.id, 8) AS id
