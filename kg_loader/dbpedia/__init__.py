"""DBpedia's dumps: entities with their facts, classes and names."""

from .graph import read_dbpedia

__all__ = ["read_dbpedia"]
