"""The curation log and its copy on a server, to which Browser's saved queries add."""

import sys
from collections.abc import Iterator
from typing import Any

from ..curation.entry import Entry
from ..curation.log import Log
from ..errors import InputError
from ..facts import check_relation, check_term
from .connection import Connection


def take_entries(connection: Connection, log: Log) -> set[str]:
    """Add the server's entries to the log, and return their ids."""
    entries = list(_read(connection))
    known = {entry.id: entry for entry in log.entries()}
    for entry in entries:
        if known.get(entry.id, entry) != entry:
            change = f"entry {entry.id[:8]} was changed on the server, but entries never change"
            print(f"Note: {change}: `{known[entry.id]}` holds until it is undone.", file=sys.stderr)
    if any(entry.id not in known for entry in entries):
        log.merge(entries)
    return {entry.id for entry in entries}


def exchange_entries(connection: Connection, log: Log) -> int:
    """Give each side what only the other has, and return how many entries the server lacked."""
    there = take_entries(connection, log)
    if missing := [entry.record() for entry in log.entries() if entry.id not in there]:
        connection.run("send_entries", entries=missing)
    return len(missing)


def _read(connection: Connection) -> Iterator[Entry]:
    for row in connection.run("entries"):
        try:
            yield Entry.parse(_completed(row["entry"]))
        except InputError as error:
            print(f"Note: the TalegraphCuration node {row['entry'].get('id')!r} is ignored ({error})", file=sys.stderr)


def _completed(record: dict[str, Any]) -> dict[str, Any]:
    """Spell an addition that was typed in Browser as `curate add` would."""
    if record.get("action") != "add" or "start" in record:
        return record
    start, end = (check_term(str(record.get(f"{side}_name", ""))) for side in ("start", "end"))
    ends = {"start": start.id, "start_name": start.name, "end": end.id, "end_name": end.name}
    return record | ends | {"relation": check_relation(str(record.get("relation", "")))}
