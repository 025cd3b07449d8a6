"""A source's edges as both stores hold them: numbered, and ranked so that sources can be compared."""

import zlib

import polars as pl

from .catalog import Source
from .model import PUBLIC_SOURCES
from .tables import numbered_edges

GOLDEN = 0.6180339887498949  # its multiples fall evenly between 0 and 1


def ranked_edges(source: Source) -> pl.DataFrame:
    """Return the edges with their ends as rows among the nodes, their own row as `serial`, and a `strength`.

    Weights mean something only within one relation of one source, so strength is the rank among those, from 0 to 1,
    plus 1 in a source of the user's own. Its last digits break ties, so that a bounded hop favours no letter.
    """
    edges = numbered_edges(source.folder).with_row_index("serial")
    count = pl.col("len")
    rank = ((count.cum_sum() - count / 2) / count.sum()).over("relation") + (source.name not in PUBLIC_SOURCES)
    ranks = edges.group_by("relation", "weight").len().sort("weight").select("relation", "weight", strength=rank)
    tie = (pl.col("serial") * GOLDEN + zlib.crc32(source.name.encode()) / 2**32) % 1 * 1e-8
    return edges.join(ranks, on=["relation", "weight"], how="left", maintain_order="left").with_columns(
        pl.col("strength") + tie
    )
