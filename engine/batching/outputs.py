"""A batch's output as JSONL or CSV: files that grow by whole records, in the input's order."""

import codecs
import csv
import io
import json
import os
import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

from kg_loader.durable import flush
from kg_loader.errors import InputError
from kg_loader.sheets import inert

from .ledger import Ledger
from .records import FIELDS, Record
from .spool import Spool

SYNC_SECONDS = 1


class Output(ABC):
    """It has the first `written` rows, `failed` of them errors. Later ones wait in the ledger."""

    def __init__(self, path: Path, spool: Spool, ledger: Ledger) -> None:
        self.path, self.spool, self.ledger = path, spool, ledger
        self.written = self.failed = 0

    def has(self, number: int) -> bool:
        return number <= self.written or self.ledger.get(number) is not None

    @abstractmethod
    def open(self) -> None:
        """Count what an earlier run wrote."""

    @abstractmethod
    def add(self, record: Record) -> None:
        """Store a row that it lacks."""

    @abstractmethod
    def finish(self) -> None:
        """Put all on the disk, once it has every row."""

    def _changed(self) -> InputError:
        where = f"{self.path} has been changed at its row {self.written + 1:,}"
        return InputError(f"{where}: undo that, give another output, or add --overwrite")


class _Lines(Output):
    head = b""
    _synced = 0.0

    def open(self) -> None:
        """A record that was cut short is removed. Anything else out of place is the user's doing, and is left."""
        self.path.touch()
        with self.path.open("rb+") as file:
            if (head := file.read(len(self.head))) != self.head:
                if not self.head.startswith(head):
                    raise self._changed()
                file.write(self.head[len(head) :])
            end = len(self.head)
            for text in self._texts(file):
                if (found := self._read(text)) is None and not file.read(1):
                    break
                if found is None or found[0] != str(self.written + 1):
                    raise self._changed()
                self.written, self.failed, end = self.written + 1, self.failed + found[1], end + len(text)
            file.truncate(end)
        self._catch_up()

    def add(self, record: Record) -> None:
        if record["row"] > self.written + 1:
            self.ledger.hold(record)
        else:
            self._append(record)
            self._catch_up()

    def finish(self) -> None:
        flush(self.path)
        self.ledger.release(self.written)

    def _catch_up(self) -> None:
        while record := self.ledger.get(self.written + 1):
            self._append(record)
        if time.monotonic() - self._synced > SYNC_SECONDS:
            self.finish()
            self._synced = time.monotonic()

    def _append(self, record: Record) -> None:
        with self.path.open("rb+") as file:  # which fails if the file has been moved away
            file.seek(0, os.SEEK_END)
            file.write(self._text(record))
        self.written, self.failed = self.written + 1, self.failed + ("error" in record)

    def _texts(self, file: IO[bytes]) -> Iterator[bytes]:
        return iter(file)

    @abstractmethod
    def _read(self, text: bytes) -> tuple[str, bool] | None:
        """Return a record's row and whether it is an error, or None if it is cut short."""

    @abstractmethod
    def _text(self, record: Record) -> bytes: ...


class JsonLines(_Lines):
    def _read(self, text: bytes) -> tuple[str, bool] | None:
        try:
            record = json.loads(text)
            return (str(record.get("row")), "error" in record) if text.endswith(b"\n") else None
        except (ValueError, AttributeError):
            return None if text.startswith((b"{", b"\0")) else ("", False)

    def _text(self, record: Record) -> bytes:
        return json.dumps(record).encode() + b"\n"


class Csv(_Lines):
    """No cell can run as a formula. Keywords are joined by commas, and other lists are JSON."""

    def __init__(self, path: Path, spool: Spool, ledger: Ledger) -> None:
        super().__init__(path, spool, ledger)
        self._names = ["row", *spool.columns, *FIELDS]
        self.head = codecs.BOM_UTF8 + _line(self._names)  # without the mark, Excel reads another encoding
        csv.field_size_limit(2**31 - 1)

    def _texts(self, file: IO[bytes]) -> Iterator[bytes]:
        lines, quotes = list[bytes](), 0
        for line in file:
            if lines and line.startswith(b'"%d","' % (self.written + 2)):  # a stray quote has run into the next record
                raise self._changed()
            lines.append(line)
            if (quotes := quotes + line.count(b'"')) % 2 == 0:
                yield b"".join(lines)
                lines = []

    def _read(self, text: bytes) -> tuple[str, bool] | None:
        if not text.endswith(b"\n"):
            return None
        cells = dict(zip(self._names, next(csv.reader([text.decode(errors="replace")]), ()), strict=False))
        return (cells["row"], bool(cells["error"])) if len(cells) == len(self._names) else None

    def _text(self, record: Record) -> bytes:
        shown = record | {"keywords": ", ".join(record.get("keywords", ()))}
        return _line(shown.get(name) for name in self._names)


def as_text(value: Any) -> str:
    """Return a JSON value as a cell."""
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)


def _line(values: Iterable[Any]) -> bytes:
    cells = (inert(as_text(value)) for value in values)
    csv.writer(text := io.StringIO(), quoting=csv.QUOTE_ALL).writerow(cells)
    return text.getvalue().encode()
