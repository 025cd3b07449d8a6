"""Builds the embedded store's file from the sources' tables."""

import tempfile
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import ladybug
import polars as pl

from .atomic import flush
from .catalog import Source
from .errors import StoreError

TYPES = {pl.String(): "STRING", pl.Float64(): "DOUBLE"}


def merged_tables(sources: Sequence[Source]) -> tuple[pl.LazyFrame, pl.LazyFrame]:
    """Return the nodes and edges of all sources as one graph.

    Weights mean something only within one relation of one source, so each edge gains a `strength`: its rank among
    those, from 0 to 1.
    """
    ordered = sorted(sources, key=lambda source: source.name)
    nodes = pl.concat(pl.scan_parquet(source.folder / "nodes.parquet", glob=False) for source in ordered)
    strength = ((pl.col("weight").rank() - 0.5) / pl.len()).over("relation")
    edges = pl.concat(
        pl.scan_parquet(source.folder / "edges.parquet", glob=False).with_columns(
            source=pl.lit(source.name), strength=strength
        )
        for source in ordered
    )
    return nodes.unique("id", keep="first", maintain_order=True), edges


def build_store(sources: Sequence[Source], path: Path) -> None:
    """Write the file under another name, then rename it."""
    nodes, edges = merged_tables(sources)
    edges = edges.select("start", "end", pl.exclude("start", "end")).rename({"relation": "type"})
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix="building-") as scratch:
        folder = Path(scratch)
        try:
            with (
                closing(ladybug.Database(folder / "graph", buffer_pool_size=2 << 30)) as database,
                closing(ladybug.Connection(database)) as connection,
            ):
                connection.execute(f"CREATE NODE TABLE Node({_columns(nodes)}, PRIMARY KEY (id))")
                connection.execute(f"CREATE REL TABLE REL(FROM Node TO Node, {_columns(edges.drop('start', 'end'))})")
                for table, rows in (("Node", nodes), ("REL", edges)):
                    connection.execute(f"COPY {table} FROM $rows", {"rows": rows.collect().to_arrow()})
                connection.execute("CHECKPOINT")
        except RuntimeError as error:
            raise StoreError(
                f"the store could not be built ({error}): check the free space in {path.parent}"
            ) from error
        flush(folder / "graph")
        (folder / "graph").replace(path)


def _columns(frame: pl.LazyFrame) -> str:
    return ", ".join(f"`{name}` {TYPES[dtype]}" for name, dtype in frame.collect_schema().items())
