"""Builds one source's folder of the embedded store from its tables."""

import json
import tempfile
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import ladybug
import numpy as np
import polars as pl

from .catalog import Source
from .durable import flush
from .embedded import ADDRESS_BYTES, PLACES, SEPARATOR
from .errors import StoreError
from .ranking import ranked_edges
from .tables import TAGS, scan_nodes

BUFFER_BYTES = 3 << 30


def build_cache(source: Source, path: Path) -> None:
    """Write the folder under another name, then rename it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix="building-") as scratch:
        folder = Path(scratch) / "graph"
        folder.mkdir()
        try:
            with ThreadPoolExecutor(1) as pool:
                links = pool.submit(lambda: _write_edges(ranked_edges(source), folder))
                _write_records(scan_nodes(source.folder), ["id", "kind", "position", "name"], folder / "nodes.txt")
                _write_graph(source.nodes, links, folder / "graph.lbug")
        except RuntimeError as error:
            raise StoreError(
                f"the store could not be built ({error}): check the free space in {path.parent}"
            ) from error
        for file in folder.iterdir():
            flush(file)
        folder.rename(path)


def _write_records(table: pl.LazyFrame, columns: Sequence[str], path: Path) -> None:
    """Write the rows one after another, and where each begins."""
    record = pl.concat_str(pl.col(columns).cast(pl.String).fill_null(""), separator=SEPARATOR)
    lengths = [np.zeros(1, np.uint32)]
    with path.open("wb") as file:
        for batch in table.select(record).collect_batches():
            file.write(batch.to_series().str.join().item().encode())
            lengths.append(batch.to_series().str.len_bytes().to_numpy())
    np.save(path.with_suffix(".npy"), np.concatenate(lengths).cumsum(dtype=np.int64))


def _write_edges(edges: pl.DataFrame, folder: Path) -> pl.DataFrame:
    """Write what a step is made from, and return what Ladybug needs to find it."""
    relations = edges["relation"].unique().cast(pl.String).sort()
    (folder / "relations.json").write_text(json.dumps(relations.to_list()), encoding="utf-8")
    described = ["relation", *(tag for tag in TAGS if tag in edges.columns)]
    kinds = edges.select(described).unique().with_row_index("kind")
    absent = [pl.lit("").alias(tag) for tag in TAGS if tag not in described]
    _write_records(kinds.lazy().with_columns(absent), ["relation", *TAGS], folder / "kinds.txt")
    edges = edges.join(kinds, on=described, how="left", nulls_equal=True, maintain_order="left")
    order = edges.select(pl.col("strength").arg_sort()).to_series().to_numpy()
    steps = edges.select("start", "end", "kind", "weight", "strength")
    np.save(folder / "edges.npy", steps.to_numpy(structured=True).take(order))
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    code = pl.col("relation").cast(pl.Enum(relations)).to_physical().cast(pl.Int64)
    return edges.select(pl.col("start", "end").cast(pl.Int64), key=code * PLACES + pl.Series(places))


def _write_graph(nodes: int, links: Future[pl.DataFrame], path: Path) -> None:
    with (
        closing(ladybug.Database(path, buffer_pool_size=BUFFER_BYTES, max_db_size=ADDRESS_BYTES)) as database,
        closing(ladybug.Connection(database)) as connection,
    ):
        connection.execute("CREATE NODE TABLE Talegraph(id INT64 PRIMARY KEY)")
        connection.execute("CREATE REL TABLE REL(FROM Talegraph TO Talegraph, key INT64)")
        connection.execute("COPY Talegraph FROM $rows", {"rows": pl.select(id=pl.int_range(nodes)).to_arrow()})
        connection.execute("COPY REL FROM $rows", {"rows": links.result().to_arrow()})
        connection.execute("CHECKPOINT")
