MATCH (l:TalegraphLoad {load: $load})
SET l.fingerprints = $fingerprints
