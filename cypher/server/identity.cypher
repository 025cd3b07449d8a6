CALL db.info() YIELD id, name
CALL dbms.components() YIELD name AS component, versions
WHERE component = 'Neo4j Kernel'
RETURN id, name, versions[0] AS version
