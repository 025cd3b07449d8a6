"""What a server records of each load of a source."""

import dataclasses
from dataclasses import dataclass
from typing import Any, Literal

from ..catalog import Source
from ..errors import StoreError
from .connection import Connection

FORMAT = 1  # of the nodes and edges on a server


@dataclass(frozen=True)
class Load:
    """A TalegraphLoad node. Its edges carry the number `load`, and `written` of them are there."""

    load: int
    source: str
    digest: str
    state: Literal["writing", "live", "retired"]
    nodes: int
    edges: int
    written: int
    files: list[str]
    relations: list[str]
    fingerprints: list[int] = dataclasses.field(default_factory=list)

    def holds(self, source: Source) -> bool:
        """Return whether it is a load of those very tables."""
        return (self.source, self.digest) == (source.name, source.digest)

    def record(self) -> dict[str, Any]:
        """Return the node's properties."""
        return {"format": FORMAT, **dataclasses.asdict(self)}


def read_loads(connection: Connection) -> list[Load]:
    """Return the server's loads, by source."""
    names, records = (
        {field.name for field in dataclasses.fields(Load)},
        [row["load"] for row in connection.run("loads")],
    )
    if later := [record.get("format") for record in records if record.get("format") != FORMAT]:
        raise StoreError(
            f"the server has format {later[0]}, and this Talegraph reads format {FORMAT}: upgrade Talegraph"
        )
    return [Load(**{name: record[name] for name in names & record.keys()}) for record in records]
