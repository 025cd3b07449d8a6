"""Sums that the server takes over its edges, by bucket. Only a bucket whose sums have changed need be compared."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field

import polars as pl

from ..catalog import Source
from ..tables import scan_edges
from .connection import Connection
from .loads import Load

BUCKETS = 1024


@dataclass
class Fingerprint:
    """`sums` has each bucket's count, then each bucket's sum. The totals can also be had from the tables."""

    sums: list[int] = field(default_factory=lambda: [0] * 2 * BUCKETS)
    edges: int = 0
    weight: int = 0


def fingerprints(connection: Connection, loads: Sequence[Load]) -> dict[int, Fingerprint]:
    """Return each load's, by its number. This reads every edge."""
    names = {*"nvasr", *(name for load in loads for name in (load.source, *load.relations))}
    codes = {name: zlib.crc32(name.encode()) % 1_000_003 for name in names}
    found = {load.load: Fingerprint() for load in loads}
    for row in connection.run("fingerprints", loads=list(found), buckets=BUCKETS, codes=codes) if loads else ():
        each = found[row["load"]]
        each.sums[row["bucket"] :: BUCKETS] = row["edges"], row["sum"]
        each.edges += row["edges"]
        each.weight += row["weight"]
    return found


def total_weight(source: Source) -> int:
    """Return what a fingerprint's `weight` is for a whole load."""
    thousandths = (pl.col("weight").abs().clip(0, 1e6) * 1000).cast(pl.Int64)
    return int(scan_edges(source.folder).select(thousandths.sum()).collect(engine="streaming").item())


def changed_buckets(load: Load, sums: list[int]) -> list[int]:
    """Return the buckets that are not as the last sync left them."""
    return [bucket for bucket in range(BUCKETS) if sums[bucket::BUCKETS] != load.fingerprints[bucket::BUCKETS]]
