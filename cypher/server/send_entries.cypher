UNWIND $entries AS entry
MERGE (c:TalegraphCuration {id: entry.id})
ON CREATE SET c = entry
