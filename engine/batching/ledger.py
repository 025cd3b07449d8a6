"""The file beside a batch's output. It is the run's lock, says what the run is, and holds rows that ended early."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from kg_loader.errors import InputError

from .records import FORMAT, Record

SCHEMA = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA auto_vacuum = FULL;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS run (only_one INTEGER PRIMARY KEY, about TEXT);
CREATE TABLE IF NOT EXISTS held (number INTEGER PRIMARY KEY, record TEXT);
COMMIT;
"""


class Ledger:
    """Each change is stored when its call returns."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._run = connection.execute

    def about(self) -> dict[str, Any] | None:
        """Return what `begin` was given."""
        return next((json.loads(text) for (text,) in self._run("SELECT about FROM run")), None)

    def begin(self, about: dict[str, Any]) -> None:
        """Forget the earlier run."""
        self._run("DELETE FROM held")
        self._run("REPLACE INTO run VALUES (1, ?)", [json.dumps(about)])
        self._run("PRAGMA wal_checkpoint")  # on the disk before any output is

    def hold(self, record: Record) -> None:
        self._run("INSERT INTO held VALUES (?, ?)", [record["row"], json.dumps(record)])

    def get(self, number: int) -> Record | None:
        found = self._run("SELECT record FROM held WHERE number = ?", [number]).fetchone()
        return json.loads(found[0]) if found else None

    def held(self) -> Iterator[Record]:
        """Yield the records in order."""
        return (json.loads(text) for (text,) in self._run("SELECT record FROM held ORDER BY number"))

    def release(self, number: int) -> None:
        """Forget the records up to this one."""
        self._run("DELETE FROM held WHERE number <= ?", [number])


@contextmanager
def open_ledger(output: Path) -> Iterator[Ledger]:
    """Yield the output's ledger, which no other run can open meanwhile."""
    path = ledger_path(output)
    try:
        with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as connection:
            connection.executescript(SCHEMA)
            ledger = Ledger(connection)
            if (about := ledger.about()) and about["format"] > FORMAT:
                raise InputError(f"{output} has batch format {about['format']}, not {FORMAT}: upgrade Talegraph")
            yield ledger
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname.startswith("SQLITE_BUSY"):
            raise InputError(f"another run is writing {output}: wait for it, or give another output") from error
        if error.sqlite_errorname in {"SQLITE_NOTADB", "SQLITE_CORRUPT"}:
            raise InputError(f"{path} is damaged or not Talegraph's: remove it, or give another output") from error
        raise OSError(f"{path}: {error}") from error


def ledger_path(output: Path) -> Path:
    return output.with_name(f"{output.name}.talegraph")
