// Indexes and constraints that someone else has made, and that a bulk import would lose.
SHOW INDEXES YIELD name, type
WHERE type <> 'LOOKUP' AND NOT name STARTS WITH 'talegraph_'
RETURN name
