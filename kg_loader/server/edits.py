"""What curators have done to our edges with Cypher of their own."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import polars as pl

from ..curation.entry import Entry
from ..errors import InputError
from ..model import EVENT_ROLES, End
from .connection import Connection
from .fingerprints import BUCKETS
from .loads import Load
from .rows import BATCH, ENDS, Rows

NOTE = "made in Cypher on the server"
AT_ONCE = 500_000  # edges compared in memory

_Edge = dict[str, Any]


@dataclass(frozen=True)
class Edit:
    """An edge of the tables that is missing or altered on the server, or one there that the tables lack."""

    description: str
    entries: tuple[Entry, ...] | None  # what it comes to in the log, or None if the log cannot say it
    serial: int | None  # the row of the tables that puts it right,
    elements: tuple[str, ...]  # in place of these edges


def find_edits(connection: Connection, load: Load, rows: Rows, buckets: list[int]) -> Iterator[Edit]:
    """Yield the differences between the server and the tables in those buckets."""
    step = max(1, AT_ONCE * BUCKETS // max(load.edges, 1))
    for first in range(0, len(buckets), step):
        wanted, there = buckets[first : first + step], defaultdict(list)
        for edge in connection.run("edges_in_buckets", load=load.load, buckets=BUCKETS, wanted=wanted):
            there[str(edge["properties"].get("serial"))].append(edge)
        for edge in _expected(rows, wanted):
            if edit := _compare(edge, there.pop(str(edge["properties"]["serial"]), [])):
                yield edit
        for strays in there.values():
            yield Edit(f"changed {_shown(strays[0])}", None, None, tuple(edge["element"] for edge in strays))


def restore(connection: Connection, load: Load, rows: Rows, edits: list[Edit]) -> None:
    """Put the edges back as loaded, so that undoing an entry has the same effect on every store."""
    for first in range(0, len(edits), BATCH):
        batch = edits[first : first + BATCH]
        serials = pl.Series([edit.serial for edit in batch if edit.serial is not None], dtype=pl.UInt32)
        stale = [element for edit in batch for element in edit.elements]
        rows.write(connection, load, rows.edges[serials], load.written, stale)


def _expected(rows: Rows, buckets: list[int]) -> Iterator[_Edge]:
    edges = rows.edges.filter((pl.col("serial") % BUCKETS).is_in(buckets))
    ends = (
        rows.nodes[edges[side]].select(pl.col("id").alias(side), pl.col("name").alias(f"{side}_name"))
        for side in ("start", "end")
    )
    table = pl.concat([edges.select("relation", properties=pl.struct(pl.exclude(ENDS))), *ends], how="horizontal")
    for edge in table.iter_rows(named=True):
        yield edge | {"properties": {name: value for name, value in edge["properties"].items() if value is not None}}


def _compare(ours: _Edge, theirs: list[_Edge]) -> Edit | None:
    """Compare an edge with those on the server that have its serial: itself, and copies that a curator has made."""
    same = [edge for edge in theirs if all(edge[name] == ours[name] for name in ENDS)]
    if len(theirs) == len(same) == 1 and same[0]["properties"] == ours["properties"]:
        return None
    changes = [("add", edge) for edge in theirs if edge not in same] + ([] if same else [("block", ours)])
    changes += [("weight", edge) for edge in same if edge["properties"].get("weight") != ours["properties"]["weight"]]
    others = {
        name
        for edge in theirs
        for name in edge["properties"].keys() | ours["properties"].keys()
        if edge["properties"].get(name) != ours["properties"].get(name)
    } - {"weight"}
    try:
        entries = None if others else tuple(_entry(action, edge) for action, edge in changes)
    except InputError:  # a weight that is none, an end that is not ours, or a role moved
        entries = None
    said = (
        "; ".join(map(str, entries))
        if entries
        else f"changed {', '.join(sorted(others)) or 'the weight or an end'} of {_shown(ours)}"
    )
    return Edit(said, entries, ours["properties"]["serial"], tuple(edge["element"] for edge in theirs))


def _entry(action: str, edge: _Edge) -> Entry:
    if action == "add" and edge["relation"] in EVENT_ROLES:
        raise InputError("an event's roles are its words")
    start, end = (End(edge[side], edge[f"{side}_name"]) for side in ("start", "end"))
    weight = None if action == "block" else edge["properties"].get("weight")
    return Entry.about(action, start, edge["relation"], end, weight, NOTE)


def _shown(edge: _Edge) -> str:
    return f"{edge['start_name']} -{edge['relation']}-> {edge['end_name']}"
