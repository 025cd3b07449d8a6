// Each edge carries the number of its load. Plans follow only those of a load that is "live", never one that a sync is
// still "writing" or has "retired".
MATCH (l:TalegraphLoad)
RETURN properties(l) AS load ORDER BY l.source, l.load
