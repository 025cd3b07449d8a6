"""The embedded store: a Ladybug file, which is a cache of the sources' tables."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import ladybug

from .catalog import Source
from .errors import StoreError
from .store import Row, query_text

LAYOUT = 1  # raise it when `building` writes another schema, so that caches are built again
BUFFER_BYTES = 512 << 20  # Ladybug's default is 80% of the memory


def cache_path(home: Path, sources: Sequence[Source]) -> Path:
    """Return the file for exactly these tables under this Ladybug. It is never written in place."""
    key = repr([LAYOUT, ladybug.__version__, sorted((source.name, source.digest) for source in sources)])
    return home / "cache" / f"graph-{hashlib.sha256(key.encode()).hexdigest()[:16]}.lbug"


class EmbeddedStore:
    """Runs the files of `cypher/` on one Ladybug file."""

    def __init__(self, path: Path) -> None:
        try:
            self._database = ladybug.Database(path, read_only=True, buffer_pool_size=BUFFER_BYTES, max_num_threads=1)
        except RuntimeError as error:
            raise StoreError(f"{path} cannot be opened ({error}): delete it, and it is built again") from error
        self._connection = ladybug.Connection(self._database)
        self._connection.execute("CALL enable_cached_prepared_statement='none'")  # cached plans have gone stale

    def run(self, name: str, **parameters: Any) -> list[Row]:
        # All edges share one table, with the type as a column: a table a type makes untyped hops 100 times slower.
        result: Any = self._connection.execute(re.sub(r"\btype\((\w+)\)", r"\1.type", query_text(name)), parameters)
        with result:
            columns = result.get_column_names()
            return [dict(zip(columns, row, strict=True)) for row in result.get_all()]

    def close(self) -> None:
        self._connection.close()
        self._database.close()
