"""What a graph store offers, and the queries that every store runs."""

from functools import cache
from importlib import resources
from typing import Any, Protocol

Row = dict[str, Any]


class Store(Protocol):
    """A read-only graph."""

    def run(self, name: str, **parameters: Any) -> list[Row]:
        """Return the rows of `cypher/<name>.cypher`."""

    def close(self) -> None:
        """Release the graph."""


@cache
def query_text(name: str) -> str:
    """Return a query as Neo4j reads it."""
    return resources.files("kg_loader.cypher").joinpath(f"{name}.cypher").read_text(encoding="utf-8")
