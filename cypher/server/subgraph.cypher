// What a link opens. An edge that a curator has added is in the log alone, so its ends are drawn without it.
UNWIND $edges AS e
OPTIONAL MATCH (a:Talegraph {id: e[0]})
OPTIONAL MATCH (b:Talegraph {id: e[2]})
OPTIONAL MATCH (a)-[r]->(b) WHERE type(r) = e[1]
RETURN a, r, b
