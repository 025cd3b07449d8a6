// What every plan asks first: it changes with each load and each decision of a curator.
OPTIONAL MATCH (c:TalegraphCuration)
WITH count(c) AS entries, max(toStringOrNull(c.time)) AS latest
RETURN entries, latest, COLLECT { MATCH (l:TalegraphLoad) RETURN [l.load, l.state] ORDER BY l.load } AS loads
