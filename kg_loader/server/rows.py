"""A source's tables as a server holds them."""

import secrets
from typing import Any

import polars as pl

from ..catalog import Source
from ..errors import ServerError
from ..ranking import ranked_edges
from ..tables import scan_edges, scan_nodes
from .connection import Connection
from .loads import Load

BATCH = 10_000  # edges in a transaction
NODE_COLUMNS = ("id", "name", "label", "kind", "value")
ENDS = ("start", "relation", "end")  # every other column of an edge is a property


def new_load(source: Source, written: int = 0) -> Load:
    """Return the record that begins a load."""
    relations = (
        scan_edges(source.folder)
        .select(pl.col("relation").unique().sort())
        .collect(engine="streaming")
        .to_series()
        .to_list()
    )
    number = secrets.randbits(31)
    return Load(
        number, source.name, source.digest, "writing", source.nodes, source.edges, written, source.files, relations
    )


class Rows:
    """`edges` give their ends as rows of `nodes`."""

    def __init__(self, source: Source, load: Load) -> None:
        nodes = scan_nodes(source.folder).select(*NODE_COLUMNS, "position").collect()
        self.nodes = nodes.drop("position")
        self.edges = ranked_edges(source).with_columns(
            source=pl.lit(source.name, pl.Categorical), load=pl.lit(load.load, pl.Int32)
        )
        # On the edges, since two sources may place one event differently.
        if nodes["position"].count():
            self.edges = self.edges.with_columns(
                nodes["position"].gather(self.edges[side]).alias(f"{side}_position") for side in ("start", "end")
            )

    def write(self, connection: Connection, load: Load, edges: pl.DataFrame, written: int, stale: list[str]) -> None:
        """Send edges and their nodes in place of the stale ones, in one transaction, if the load has `written`."""
        used = pl.concat([edges["start"], edges["end"]]).unique().sort()
        places = (used.search_sorted(edges[side]).alias(side) for side in ("start", "end"))
        rows: dict[str, Any] = {
            "nodes": self.nodes[used].to_dicts(),
            "edges": edges.select(*places, "relation", properties=pl.struct(pl.exclude(ENDS))).to_dicts(),
        }
        after = written + len(edges) * (load.state == "writing")
        if not connection.run(
            "write", load=load.load, state=load.state, written=written, after=after, stale=stale, **rows
        ):
            raise ServerError(
                f"another sync is writing {load.source} to this server: let it end, and run this one again"
            )
