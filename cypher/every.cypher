// All edges of some types. It is run once for each load, to list the events for the embedding index.
MATCH (:Talegraph)-[r]->()
WHERE type(r) IN $types AND r.load IN $loads
RETURN r
