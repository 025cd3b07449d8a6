"""A batch's input, read once into a scratch file, so that it is known whole before the first story."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kg_loader.errors import InputError

from .inputs import Row, read_input
from .records import carried

MOST_COLUMNS = 1000


class Spool:
    """`columns` holds the types of the values in each column that is carried through. The source "-" is stdin."""

    def __init__(self, source: Path, scratch: Path) -> None:
        self._path, name = scratch / "rows.jsonl", str(source)
        if name == "-" or source.is_fifo():
            with (
                (scratch / "stdin").open("wb") as copy,
                open(0 if name == "-" else source, "rb", closefd=name != "-") as given,
            ):
                shutil.copyfileobj(given, copy)
            source, name = scratch / "stdin", "the input"
        self.count, digest = 0, hashlib.sha256()
        self.columns: dict[str, set[type[Any]]] = {}
        with self._path.open("w", encoding="ascii") as file:
            for row in read_input(source, name):
                self.count += 1
                file.write(json.dumps(row) + "\n")
                digest.update(json.dumps(row[1:]).encode())  # not its line, which an empty one above would change
                for column, value in carried(row.values).items():
                    is_huge = isinstance(value, int) and abs(value) >= 2**63
                    self.columns.setdefault(column, set()).add(str if is_huge else type(value))
                if len(self.columns) > MOST_COLUMNS:
                    raise InputError(f"{name} has over {MOST_COLUMNS:,} columns: remove those that you do not need")
        if not self.count:
            raise InputError(f"{name} has no rows: give one keyword set a line")
        self.digest = digest.hexdigest()[:32]

    def __iter__(self) -> Iterator[tuple[int, Row]]:
        """Yield each row with its number, from 1."""
        with self._path.open(encoding="ascii") as file:
            yield from enumerate((Row(*json.loads(line)) for line in file), 1)
