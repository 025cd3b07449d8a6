"""The curation log: one JSON object a line, only ever added to."""

import dataclasses
import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path

from ..errors import InputError, StoreError
from .entry import Entry, in_order, stamp


class Log:
    """Any number of processes may read and add at once."""

    def __init__(self, home: Path) -> None:
        self.path = home / "curation.jsonl"

    def version(self) -> object:
        """Return something that changes whenever the log does."""
        return ((status := self.path.stat()).st_size, status.st_mtime_ns) if self.path.exists() else None

    def entries(self) -> list[Entry]:
        """Return all of them, the oldest first."""
        return self._read()[0]

    def record(self, entries: Sequence[Entry]) -> list[Entry]:
        """Add new decisions, and return them as stored: after all others, whatever another machine's clock said."""
        with self._appending() as (known, added):
            last = known[-1].time if known else ""
            for entry in entries:
                last = (
                    entry.time if entry.time > last else stamp(datetime.fromisoformat(last) + timedelta(microseconds=1))
                )
                added.append(dataclasses.replace(entry, time=last))
        return added

    def merge(self, entries: Iterable[Entry]) -> list[Entry]:
        """Add the entries of another log that this one lacks, and return them."""
        with self._appending() as (known, added):
            ids = {entry.id for entry in known}
            added += [entry for entry in in_order(entries) if entry.id not in ids]
        return added

    def _read(self) -> tuple[list[Entry], bytes]:
        """Return the entries and their bytes, less a last line that is being written or whose writer was killed."""
        content = self.path.read_bytes() if self.path.exists() else b""
        last = content.rpartition(b"\n")[2]
        try:
            json.loads(last)
        except ValueError:
            content = content.removesuffix(last)
        try:
            return parse_lines(content.decode("utf-8-sig").split("\n"), self.path), content
        except (InputError, UnicodeDecodeError) as error:
            raise StoreError(f"the curation log cannot be read: {error}; mend that line of {self.path.name}") from error

    @contextmanager
    def _appending(self) -> Iterator[tuple[list[Entry], list[Entry]]]:
        """Yield the entries, and a list for those to add."""
        import filelock  # slow to import, and plans only read

        self.path.parent.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(self.path.with_suffix(".lock")):
            known, content = self._read()
            added: list[Entry] = []
            yield known, added
            if added:
                with self.path.open("ab") as file:
                    file.truncate(len(content))
                    file.write(b"\n" * (content[-1:] not in (b"", b"\n")) + as_lines(added).encode())
                    file.flush()
                    os.fsync(file.fileno())


def as_lines(entries: Iterable[Entry]) -> str:
    """Return the entries as a log's text."""
    return "".join(json.dumps(entry.record()) + "\n" for entry in entries)


def parse_lines(lines: Iterable[str], path: Path) -> list[Entry]:
    """Return the entries of a log's text, the oldest first."""
    entries = []
    for number, line in enumerate(lines, 1):
        try:
            entries += [Entry.parse(json.loads(line))] if line.strip() else []
        except (ValueError, InputError) as error:
            reason = error if isinstance(error, InputError) else "not JSON, as `curate export` writes it"
            raise InputError(f"{path} line {number}: {reason}") from error
    return in_order(entries)
