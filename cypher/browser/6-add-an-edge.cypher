// Add an edge
// Joins two words, known or new, by one of ConceptNet's relations or by any verb.
WITH 'cat' AS start, 'Desires' AS relation, 'pizza' AS end, 1.0 AS weight, '' AS note
CREATE (c:TalegraphCuration {format: 1, id: randomUUID(), time: toString(datetime()), action: 'add', note: note,
  start_name: start, relation: relation, end_name: end, weight: weight})
RETURN c.action AS action, start, relation, end, left(c.id, 8) AS id
