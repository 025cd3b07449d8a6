"""Knowledge sources, their tables, and the stores that run Cypher over them."""
