"""Keywords to triples, through the graph."""
