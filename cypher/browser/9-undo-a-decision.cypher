// Undo a decision
// Give its id, from the decisions in force. Deleting or changing its node would not end it, since the log keeps a copy.
WITH '00000000' AS id
MATCH (old:TalegraphCuration) WHERE size(id) >= 8 AND old.id STARTS WITH id AND old.action <> 'undo'
CREATE (:TalegraphCuration {format: 1, id: randomUUID(), time: toString(datetime()), action: 'undo', undoes: old.id})
RETURN old.action AS undone, old.start_name AS start, old.relation AS relation, old.end_name AS end
