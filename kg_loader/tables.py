"""One source's nodes and edges, collected and written as Parquet."""

from pathlib import Path

import polars as pl

from .columns import row_numbers
from .model import Edge, Node
from .tally import Tally

NODES = pl.Schema({name: pl.Float64() if name == "position" else pl.String() for name in Node._fields})
EDGES = pl.Schema({name: pl.Float64() if name == "weight" else pl.String() for name in Edge._fields})
ROWS = pl.Schema({"start_row": pl.UInt32(), "end_row": pl.UInt32()})
TAGS = Edge._fields[4:]
CHUNK = 100_000  # edges held as Python objects at once


class Tables:
    """What a loader fills. Nodes and edges may be added more than once; of twin edges the heaviest stays."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.tally = Tally()
        self._nodes: dict[str, Node] = {}
        self._edges: list[Edge] = []
        self._node_frames: list[pl.DataFrame] = []
        self._edge_frames: list[pl.DataFrame] = []

    def add_node(self, node: Node) -> str:
        """Add the node and return its id."""
        self._nodes[node.id] = node
        return node.id

    def add_edge(self, edge: Edge) -> None:
        self._edges.append(edge)
        if len(self._edges) >= CHUNK:
            self._flush()

    def add_nodes(self, nodes: pl.DataFrame) -> None:
        """Add many. Here and in `add_edges`, the optional columns may be left out."""
        self._node_frames.append(nodes)

    def add_edges(self, edges: pl.DataFrame) -> None:
        self._edge_frames.append(edges.with_columns(pl.col("relation").cast(pl.Categorical)))

    def write(self, folder: Path) -> tuple[int, int]:
        """Empty itself into `nodes.parquet` and `edges.parquet`, and return their lengths.

        Their order does not depend on the order of the rows that came in.
        """
        self._flush()
        nodes = _joined(self._node_frames).sort("id").filter(pl.col("id").ne_missing(pl.col("id").shift())).collect()
        _sink(nodes.lazy(), NODES, folder / "nodes.parquet")
        ids = nodes["id"]
        del nodes
        edges = row_numbers(_joined(self._edge_frames), ids)
        relations = edges["relation"].unique().cast(pl.String).sort()
        edges = edges.with_columns(pl.col("relation").cast(pl.Enum(relations)))
        key = pl.col("start", "relation", "end", *(tag for tag in TAGS if tag in edges.columns))
        edges = edges.sort(key, -pl.col("weight")).filter(pl.any_horizontal(key.ne_missing(key.shift())))
        # Stores need each end's row among the nodes, which takes longer to find again than to keep.
        named = edges.lazy().with_columns(
            pl.col("start", "end").name.suffix("_row"),
            pl.col("start", "end").map_batches(ids.gather, pl.String, is_elementwise=True),
            pl.col("relation").cast(pl.String),
        )
        _sink(named, pl.Schema({**EDGES, **ROWS}), folder / "edges.parquet")
        return len(ids), len(edges)

    def _flush(self) -> None:
        for rows, schema, add in ((self._nodes.values(), NODES, self.add_nodes), (self._edges, EDGES, self.add_edges)):
            if rows:
                frame = pl.DataFrame(list(rows), schema, orient="row")
                add(frame.select(column for column in frame if column.null_count() < len(frame)))
        self._nodes, self._edges = {}, []


def _joined(frames: list[pl.DataFrame]) -> pl.LazyFrame:
    """Return the frames as one, and let go of them."""
    joined = pl.concat(frames, how="diagonal")
    frames.clear()
    return joined.lazy()


def _sink(table: pl.LazyFrame, schema: pl.Schema, path: Path) -> None:
    table.match_to_schema(schema, missing_columns="insert").sink_parquet(path, compression_level=1, statistics=False)


def scan_nodes(folder: Path) -> pl.LazyFrame:
    """Return a source's nodes, sorted by id. Format 1 lacks `value`."""
    return pl.scan_parquet(folder / "nodes.parquet", glob=False, schema=NODES, missing_columns="insert")


def scan_edges(folder: Path) -> pl.LazyFrame:
    """Return a source's edges, sorted by start. Format 1 also stores their ids."""
    return pl.scan_parquet(folder / "edges.parquet", glob=False, schema=EDGES, extra_columns="ignore")


def numbered_edges(folder: Path) -> pl.DataFrame:
    """Return the edges with each end as its row among the nodes, and without the tags that none of them has."""
    table = pl.scan_parquet(folder / "edges.parquet", glob=False)
    tags = [
        tag.name for tag in table.select(pl.col(TAGS).is_not_null().any()).collect(engine="streaming") if tag.item()
    ]
    rest = pl.col("relation").cast(pl.Categorical), pl.col("weight", *tags)
    if "start_row" in table.collect_schema():
        return table.select(*rest, start="start_row", end="end_row").collect(engine="streaming")
    return row_numbers(
        table.select(*rest, "start", "end"), scan_nodes(folder).select("id").collect().to_series()
    )  # format 1
