"""Whether edits made in Cypher go into the log or stop a sync. If any stops it, none is logged or undone."""

from collections.abc import Collection, Sequence

from ..catalog import Source
from ..curation.entry import Entry, in_force
from ..curation.log import Log
from ..curation.overlay import Key, key_of
from ..errors import ServerError
from .connection import Connection
from .edits import NOTE, Edit, find_edits, restore
from .exchange import exchange_entries
from .fingerprints import changed_buckets
from .loads import Load
from .rows import Rows

FEW, MOST = 10, 1000  # edits of a source. More than the most, or than a few that are half of it, are likelier a slip
LISTED = 20
CONTRARY = {"add": "block", "block": "add", "weight": "weight"}
STOPPED = "our edges were changed on the server, and the sync has stopped so as not to undo that"


def settle(
    connection: Connection,
    changed: Sequence[tuple[Load, Source | None, list[int]]],
    replaced: Collection[str],
    log: Log,
    policy: str | None,
) -> tuple[list[Entry], int]:
    """Log the edits and put the edges back as loaded. Return the entries, and how many edits were discarded.

    `changed` has each load whose sums differ, with its tables if this home holds them.
    """
    if policy != "discard" and (
        blind := [load for load, tables, _ in changed if not tables and load.source in replaced]
    ):
        cure = "sync first from the home that loaded them, or run `talegraph neo4j sync --edits discard`"
        raise ServerError(f"{STOPPED}. This home lacks the tables of {blind[0].source} to compare them with: {cure}")
    found = []
    for load, tables, sums in changed:
        if tables:
            rows = Rows(tables, load)
            found.append((load, rows, sums, list(find_edits(connection, load, rows, changed_buckets(load, sums)))))
    decided = {(entry.action, _key(entry)): entry for entry in in_force(log.entries())}
    if policy is None and (doubts := [line for load, _, _, edits in found for line in _doubts(load, edits, decided)]):
        cure = "`talegraph neo4j sync --edits log` logs what it can and undoes the rest; `--edits discard` undoes all"
        raise ServerError("\n".join([f"{STOPPED}.", *doubts, cure]))
    every = [edit for *_, edits in found for edit in edits]
    kept = [] if policy == "discard" else [edit for edit in every if edit.entries is not None]
    logged = log.record([entry for edit in kept for entry in edit.entries or ()]) if kept else []
    if logged:
        exchange_entries(connection, log)
    for load, rows, sums, edits in found:
        restore(connection, load, rows, edits)
        if not edits:  # the sums hold node numbers, which change when a node is put back or the database is copied
            connection.run("stamp", load=load.load, fingerprints=sums)
    return logged, len(every) - len(kept)


def listed(lines: list[str]) -> list[str]:
    """Return the first lines, indented."""
    more = [f"and {len(lines) - LISTED:,} more"] if len(lines) > LISTED else []
    return [f"  {line}" for line in lines[:LISTED] + more]


def _doubts(load: Load, edits: list[Edit], decided: dict[tuple[str, Key], Entry]) -> list[str]:
    """Return the lines that list a load's edits that the curator must decide on."""
    is_mass = len(edits) > min(MOST, max(FEW, load.edges / 2))
    # An edit has no time, so which of the two came later cannot be known.
    clashes = [
        f"{entry}, against {other}"
        for edit in edits
        for entry in edit.entries or ()
        if (other := decided.get((CONTRARY[entry.action], _key(entry))))
        and other.note != NOTE
        and other.weight != entry.weight
    ]
    groups = {
        f"There are {len(edits):,} in {load.source}:": [edit.description for edit in edits if is_mass],
        f"The log cannot hold these in {load.source}:": [edit.description for edit in edits if edit.entries is None],
        f"These in {load.source} contradict the log:": clashes,
    }
    return [line for title, lines in groups.items() if lines for line in [title, *listed(lines)]]


def _key(entry: Entry) -> Key:
    return key_of(entry.start, entry.relation, entry.end)
