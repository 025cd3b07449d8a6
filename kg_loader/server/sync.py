"""Brings a server up to date with the tables and the log.

A new load is written beside the old one, which goes on serving, and they change places in one transaction.
"""

import dataclasses
import re
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from tqdm import tqdm

from .. import catalog
from ..catalog import Source
from ..curation.entry import Entry
from ..curation.log import Log
from ..errors import ServerError
from ..library import Library
from .connection import Connection
from .exchange import exchange_entries
from .fingerprints import Fingerprint, fingerprints, total_weight
from .loads import Load, read_loads
from .rows import BATCH, Rows, new_load
from .settling import listed, settle

OLDEST = (5, 26)


@dataclass
class SyncReport:
    """The sources that were written, and what became of edits made on the server."""

    uri: str
    written: list[str] = field(default_factory=list)
    sent: int = 0  # entries of the log
    logged: list[Entry] = field(default_factory=list)
    discarded: int = 0
    bulk: bool = False

    def __str__(self) -> str:
        how = " by bulk import" if self.bulk else ""
        lines = [f"{self.uri} is up to date" + (f": wrote {', '.join(self.written)}{how}" if self.written else "")]
        if self.sent:
            lines.append(f"Sent the {self.sent:,} entries of the curation log that it lacked; only an undo ends one")
        if self.logged:
            lines.append(
                "These edits of our edges are now in the curation log, which plans obey. The edges are as loaded:"
            )
            lines += listed([f"{entry.id[:8]}  {entry}" for entry in self.logged])
        return "\n".join([*lines, *([f"Discarded {self.discarded:,} edits"] if self.discarded else [])])

    def to_dict(self) -> dict[str, Any]:
        """Return the report as JSON values."""
        return dataclasses.asdict(self) | {"logged": [entry.record() for entry in self.logged]}


def sync(connection: Connection, library: Library, log: Log, edits: str | None = None) -> SyncReport:
    """Write the sources that the server lacks. `edits` is "log" or "discard", for those that would stop the sync."""
    server, loads, sources = _identify(connection), read_loads(connection), library.sources()
    live = [load for load in loads if load.state == "live"]
    tables = {load.load: library.find(load.source, load.digest) for load in live}
    catalog.hold(library.home, server, [*sources, *filter(None, tables.values())])
    new = [_write(connection, source, loads) for source in sources if not any(load.holds(source) for load in live)]
    print("Checking the server's edges", file=sys.stderr)
    with ThreadPoolExecutor(1) as pool:  # after a bulk import, each of these reads the whole graph
        indexed = pool.submit(connection.run, "constraints")
        found = fingerprints(connection, live + new)
        indexed.result()
    report = SyncReport(connection.address.uri, [load.source for load in new], exchange_entries(connection, log))
    for load in new:
        _check_whole(connection, load, next(filter(load.holds, sources)), found[load.load])
    changed = [
        (load, tables[load.load], found[load.load].sums) for load in live if found[load.load].sums != load.fingerprints
    ]
    report.logged, report.discarded = settle(connection, changed, report.written, log, edits)
    _switch(connection, loads, new, {source.name for source in sources})
    catalog.hold(library.home, server, sources)
    return report


def _identify(connection: Connection) -> str:
    """Return the database's id."""
    (identity,) = connection.run("identity")
    if tuple(map(int, re.findall(r"\d+", identity["version"])[:2])) < OLDEST:
        raise ServerError(f"the server is Neo4j {identity['version']}: upgrade it to 5.26 or later")
    return re.sub(r"\W", "", identity["id"])


def _write(connection: Connection, source: Source, loads: Sequence[Load]) -> Load:
    """Write the source, going on from where an earlier sync stopped."""
    load = next((each for each in loads if each.state == "writing" and each.holds(source)), None)
    if load is None:
        connection.run("begin_load", load=(load := new_load(source)).record())
    if (written := load.written) < load.edges:
        connection.run("constraints")
        rows = Rows(source, load)
        with tqdm(desc=source.name, initial=written, total=load.edges, unit="edge", unit_scale=True, delay=1) as bar:
            for edges in rows.edges.slice(written).iter_slices(BATCH):
                rows.write(connection, load, edges, written, [])
                written += len(edges)
                bar.update(len(edges))
    return load


def _check_whole(connection: Connection, load: Load, source: Source, found: Fingerprint) -> None:
    if (found.edges, found.weight) != (load.edges, total_weight(source)):
        connection.run("set_states", states=[[load.load, "retired"]])
        cure = "run `talegraph neo4j sync` to write them anew"
        raise ServerError(f"edges of {load.source} were changed before its sync had ended: {cure}")
    connection.run("stamp", load=load.load, fingerprints=found.sums)


def _switch(connection: Connection, before: list[Load], new: list[Load], ours: set[str]) -> None:
    """Make the new loads live, then delete what they replace and what killed syncs of our sources have left."""
    ended = {"live": {load.source for load in new}, "writing": ours, "retired": {load.source for load in before}}
    states = {load.load: "retired" for load in before if load.source in ended[load.state]}
    states |= {load.load: "live" for load in new}
    connection.run("set_states", states=list(states.items()))
    if retired := [number for number, state in states.items() if state == "retired"]:
        print("Deleting the replaced edges", file=sys.stderr)
        connection.run("sweep", loads=retired)
