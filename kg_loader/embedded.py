"""The embedded store: for each source, a Ladybug file that is a cache of its tables.

Ladybug holds numbers alone: nodes by row, relations by code. It builds and follows those several times faster than
texts, which lie in mapped files beside it.
"""

import bisect
import hashlib
import json
import mmap
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import ladybug
import numpy as np

from .catalog import Source
from .errors import StoreError
from .model import End, Step
from .store import TYPE_LISTS, query_text

LAYOUT = 2  # raise it when `building` writes something else, so that caches are built again
BUFFER_BYTES = 512 << 20  # Ladybug's default is 80% of the memory
ADDRESS_BYTES = 1 << 36  # and it reserves 8 TB of addresses for each file
SEPARATOR = "\x1f"
# An edge has one property, since each costs as much to build as the edge itself: its relation's code times this, plus
# its place in the order of strength.
PLACES = 1 << 32
REWRITES = {
    r"\btype\(r\)": f"(r.key / {PLACES})",  # one table for all: a table a type makes untyped hops 100 times slower
    r"\br\.strength\b": "place",
    r"\bRETURN r\b": f"RETURN r.key % {PLACES} AS place",
    r" AND r\.load IN \$loads": "",  # a file holds one load
}


def cache_path(home: Path, source: Source) -> Path:
    """Return the folder for exactly these tables under this Ladybug. It is never written in place."""
    key = repr([LAYOUT, ladybug.__version__, source.name, source.digest])
    return home / "cache" / f"graph-{hashlib.sha256(key.encode()).hexdigest()[:16]}"


class EmbeddedStore:
    """Runs the files of `cypher/` on each source's cache folder."""

    def __init__(self, folders: Sequence[tuple[Source, Path]]) -> None:
        self._parts = [_Part(source.name, folder) for source, folder in folders]
        self.digests = {source.name: source.digest for source, _ in folders}
        self.relations = {part.source: list(part.codes) for part in self._parts}

    def run(
        self, name: str, calls: Sequence[Mapping[str, Any]], limit: int = 0, sources: Collection[str] | None = None
    ) -> list[list[Step]]:
        parts = [part for part in self._parts if sources is None or part.source in sources]
        bound = {"limit": limit} if limit else {}
        return [[step for part in parts for step in part.run(name, {**call, **bound})] for call in calls]

    def close(self) -> None:
        for part in self._parts:
            part.close()


class _Records:
    """Rows of texts, read from the disk as they are needed."""

    def __init__(self, path: Path) -> None:
        self._offsets = memoryview(np.load(path.with_suffix(".npy"), mmap_mode="r"))
        with path.open("rb") as file:
            self._bytes = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, row: int) -> bytes:
        return self._bytes[self._offsets[row] : self._offsets[row + 1]]

    def rows_of(self, keys: Iterable[str]) -> list[int]:
        """Return the rows that begin with those keys, among records that are sorted by them."""
        rows = []
        for key in keys:
            wanted = key.encode()
            row = bisect.bisect_left(range(len(self)), wanted, key=self._key)
            if row < len(self) and self._key(row) == wanted:
                rows.append(row)
        return rows

    def _key(self, row: int) -> bytes:
        return self[row].partition(b"\x1f")[0]


class _Part:
    def __init__(self, source: str, folder: Path) -> None:
        self.source = source
        try:
            self.codes = {name: code for code, name in enumerate(json.loads((folder / "relations.json").read_bytes()))}
            self._nodes, self._kinds = _Records(folder / "nodes.txt"), _Records(folder / "kinds.txt")
            self._edges = np.asarray(np.load(folder / "edges.npy", mmap_mode="r"))
            self._database = ladybug.Database(
                folder / "graph.lbug",
                read_only=True,
                buffer_pool_size=BUFFER_BYTES,
                max_db_size=ADDRESS_BYTES,
                max_num_threads=1,
            )
        except (RuntimeError, OSError, ValueError, EOFError) as error:
            raise StoreError(f"{folder} cannot be opened ({error}): delete it, and it is built again") from error
        self._connection = ladybug.Connection(self._database)
        self._connection.execute("CALL enable_cached_prepared_statement='none'")  # cached plans have gone stale

    def run(self, name: str, parameters: Mapping[str, Any]) -> list[Step]:
        numbers = self._numbered(parameters)
        if numbers is None:
            return []
        result: Any = self._connection.execute(_dialect(name), numbers)
        with result:
            places = [place for (place,) in result.get_all() if place is not None]
        return [self._step(*edge) for edge in self._edges[places].tolist()]

    def close(self) -> None:
        self._connection.close()
        self._database.close()

    def _numbered(self, parameters: Mapping[str, Any]) -> dict[str, Any] | None:
        """Return the parameters as this file's numbers, or None if it can hold no match."""
        types = {
            name: [self.codes[relation] for relation in parameters[name] if relation in self.codes]
            for name in parameters.keys() & TYPE_LISTS
        }
        if not any(types.values()):
            return None
        numbers = {**parameters, **{name: codes or [-1] for name, codes in types.items()}}  # an empty list has no type
        for name in parameters.keys() & {"id", "ids", "others"}:
            if not (rows := self._nodes.rows_of([parameters[name]] if name == "id" else parameters[name])):
                return None
            numbers[name] = rows[0] if name == "id" else rows
        return numbers

    def _step(self, start: int, end: int, kind: int, weight: float, strength: float) -> Step:
        relation, start_pos, start_sense, end_pos, end_sense = self._kinds[kind].decode().split(SEPARATOR, 4)
        first, second = self._end(start, start_pos, start_sense), self._end(end, end_pos, end_sense)
        return Step(first, relation, second, weight, strength, self.source)

    def _end(self, row: int, pos: str, sense: str) -> End:
        node, kind, position, name = self._nodes[row].decode().split(SEPARATOR, 3)
        return End(node, name, kind or None, float(position) if position else None, pos or None, sense or None)


@cache
def _dialect(name: str) -> str:
    text = query_text(name)
    for pattern, replacement in REWRITES.items():
        text = re.sub(pattern, replacement, text)
    return text
