"""One source's nodes and edges, collected and written as Parquet."""

from pathlib import Path

import polars as pl

from .model import Edge, Node
from .tally import Tally

NODES = pl.Schema({name: pl.Float64() if name == "position" else pl.String() for name in Node._fields})
EDGES = pl.Schema({name: pl.Float64() if name == "weight" else pl.String() for name in ("id", *Edge._fields)})
CHUNK = 100_000  # edges held as Python objects at once


class Tables:
    """What a loader fills. Nodes and edges may be added more than once; of twin edges the heaviest stays."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.tally = Tally()
        self._nodes: dict[str, Node] = {}
        self._edges: list[tuple[object, ...]] = []
        self._chunks: list[tuple[pl.DataFrame, pl.DataFrame]] = []

    def add_node(self, node: Node) -> str:
        """Add the node and return its id."""
        self._nodes[node.id] = node
        return node.id

    def add_edge(self, edge: Edge) -> None:
        self._edges.append((edge.id(self.source), *edge))
        if len(self._edges) >= CHUNK:
            self._flush()

    def frames(self) -> tuple[pl.DataFrame, pl.DataFrame]:
        """Return the nodes and the edges, in an order that does not depend on the order they came in."""
        self._flush()
        nodes, edges = (pl.concat(chunks) for chunks in zip(*self._chunks, strict=True))
        edges = edges.sort("start", "relation", "end", "id", "weight").unique("id", keep="last", maintain_order=True)
        self._chunks = [(nodes.unique("id").sort("id"), edges)]
        return self._chunks[0]

    def write(self, folder: Path) -> tuple[int, int]:
        """Write `nodes.parquet` and `edges.parquet`, and return their lengths."""
        nodes, edges = self.frames()
        nodes.write_parquet(folder / "nodes.parquet")
        edges.write_parquet(folder / "edges.parquet")
        return len(nodes), len(edges)

    def _flush(self) -> None:
        nodes = pl.DataFrame(list(self._nodes.values()), NODES, orient="row")
        self._chunks.append((nodes, pl.DataFrame(self._edges, EDGES, orient="row")))
        self._nodes, self._edges = {}, []
