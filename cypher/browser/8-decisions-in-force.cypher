// Decisions in force
// Lists what curators have blocked, added and weighed. A blocked edge is still drawn; only plans pass it by.
MATCH (c:TalegraphCuration)
WHERE c.action <> 'undo' AND NOT EXISTS { (:TalegraphCuration {undoes: c.id}) }
RETURN left(c.id, 8) AS id, c.time AS time, c.action AS action, c.start_name AS start, c.relation AS relation,
       c.end_name AS end, c.weight AS weight, c.note AS note
ORDER BY time DESC
