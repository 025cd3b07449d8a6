// Deletes retired edges, then our nodes that have no edge left. A node that a curator has linked to anything stays.
MATCH ()-[r]->() WHERE r.load IN $loads
CALL (r) { DELETE r } IN TRANSACTIONS OF 20000 ROWS;
MATCH (n:Talegraph) WHERE COUNT { (n)--() } = 0
CALL (n) { DELETE n } IN TRANSACTIONS OF 20000 ROWS;
MATCH (l:TalegraphLoad) WHERE l.load IN $loads
DELETE l
