"""A Neo4j server as a store."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import Any

from ..errors import ServerError
from ..model import End, Step
from ..store import TYPE_LISTS, query_text
from .connection import Connection
from .loads import Load

MOST_TYPES = 100


class Neo4jStore:
    """Runs the files of `cypher/` on the live loads."""

    def __init__(self, connection: Connection, loads: Sequence[Load]) -> None:
        self._connection = connection
        live = [load for load in loads if load.state == "live"]
        if not live:
            state = "has an unfinished sync" if loads else "holds no Talegraph graph yet"
            raise ServerError(f"Neo4j at {connection.address.uri} {state}: run `talegraph neo4j sync`")
        self._sources = {load.load: load.source for load in live}
        self.relations = {load.source: load.relations for load in live}
        self.digests = {load.source: load.digest for load in live}

    def run(
        self, name: str, calls: Sequence[Mapping[str, Any]], limit: int = 0, sources: Collection[str] | None = None
    ) -> list[list[Step]]:
        loads = [load for load, each in self._sources.items() if sources is None or each in sources]
        found: list[list[Step]] = [[] for _ in calls]
        groups = defaultdict(list)
        for number, call in enumerate(calls):
            groups[_wrapped(name, tuple((key, tuple(call[key])) for key in TYPE_LISTS if key in call))].append(number)
        for query, numbers in groups.items():
            parameters = {"calls": [calls[number] for number in numbers], "limit": limit, "loads": loads}
            for number, row in zip(numbers, self._connection.ask(query, parameters), strict=True):
                found[number] = [self._step(cells) for cells in row["steps"] if _is_sound(cells)]
        return found

    def _step(self, cells: list[Any]) -> Step:
        return Step(
            End(*cells[:6]), cells[12], End(*cells[6:12]), float(cells[13]), cells[14], self._sources[cells[15]]
        )

    def close(self) -> None:
        """The connection is its owner's to close."""


def _is_sound(cells: list[Any]) -> bool:
    """Return whether a curator's own Cypher has left the edge with what a plan needs. A sync lists those it has not."""
    is_named = all(isinstance(cells[at], str) for at in (0, 1, 6, 7))
    return is_named and isinstance(cells[13], int | float) and isinstance(cells[14], float)


@lru_cache(maxsize=256)
def _wrapped(name: str, lists: tuple[tuple[str, tuple[str, ...]], ...]) -> str:
    """Return the query with its types in the pattern too, where Neo4j then skips a hub's other edges unread.

    Only names of plain letters go into the text. With any other, the filter alone does the work.
    """
    text = query_text(name)
    for key, types in lists:
        if len(types) <= MOST_TYPES and all(re.fullmatch("[A-Za-z ]+", each) for each in types):
            pattern = "|".join(f"`{each}`" for each in types or ["TalegraphNone"])
            text = re.sub(rf"\[r\](?=.*\nWHERE type\(r\) IN \${key}\b)", f"[r:{pattern}]", text)
    return query_text("server/steps").replace("QUERY", re.sub(r"\$(?!limit|loads)", "call.", text))
