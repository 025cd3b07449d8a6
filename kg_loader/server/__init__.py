"""Neo4j: reading from a server, filling one, and running our own."""
