"""Every query, one a file, in Neo4j's dialect."""
