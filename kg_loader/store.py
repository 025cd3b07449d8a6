"""What a graph store offers, and where its queries are."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from importlib import resources
from typing import Any, Protocol

from .model import Step

TYPE_LISTS = ("types", "outgoing", "incoming")  # the parameters that list relations


class Store(Protocol):
    """A read-only graph."""

    @property
    def relations(self) -> Mapping[str, Collection[str]]:
        """The relations of each source."""

    @property
    def digests(self) -> Mapping[str, str]:
        """For each source, what tells one load of it from another."""

    def run(
        self, name: str, calls: Sequence[Mapping[str, Any]], limit: int = 0, sources: Collection[str] | None = None
    ) -> list[list[Step]]:
        """Return the edges that `cypher/<name>.cypher` finds for each set of parameters, in any order.

        The limit may hold for each source apart. With `sources`, no other is asked.
        """

    def close(self) -> None:
        """Release the graph."""


@cache
def query_text(name: str) -> str:
    """Return a query as Neo4j reads it."""
    return resources.files("kg_loader.cypher").joinpath(f"{name}.cypher").read_text(encoding="utf-8")
