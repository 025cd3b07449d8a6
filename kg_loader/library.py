"""A user's sources in one home folder, and the embedded store over them."""

import hashlib
import shutil
import sys
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from . import catalog
from .catalog import Source
from .durable import flush
from .embedded import EmbeddedStore, cache_path
from .errors import StoreError
from .store import Store
from .tally import Tally

if TYPE_CHECKING:
    from .server.sync import SyncReport
    from .tables import Tables

Reader = Callable[[Sequence[Path], "Tables"], None]


@dataclass(frozen=True)
class LoadReport:
    """What a load added, the source of the same name that it replaced, and what a sync after it did."""

    source: Source
    tally: Tally
    replaced: Source | None
    synced: "SyncReport | None" = None

    def __str__(self) -> str:
        lines = [f"{self.source.name}: {self.tally}", f"{self.source.nodes:,} nodes, {self.source.edges:,} edges"]
        if self.replaced:
            lines.append(f"Replaced the earlier load of {', '.join(self.replaced.files)}")
        return "\n".join([*lines, *([str(self.synced)] if self.synced else [])])


class Library:
    """`shipped` are the folders of sources that are always there."""

    def __init__(self, home: Path, shipped: Sequence[Path] = ()) -> None:
        self.home = home
        self._shipped = [Source.open(folder) for folder in shipped]

    def sources(self) -> list[Source]:
        """Return the shipped sources, then the loaded ones."""
        try:
            return self._read_sources()
        except StoreError:  # a load may have swept a source away between reading the catalog and its record
            with self.alone():
                return self._read_sources()

    def find(self, name: str, digest: str) -> Source | None:
        """Return those very tables, if they are loaded or were kept for a server."""
        kept = (Source.open(record.parent) for record in self.home.glob(f"sources/*/{catalog.RECORD}"))
        return next((each for each in [*self._shipped, *kept] if (each.name, each.digest) == (name, digest)), None)

    def open(self) -> Store:
        """Return a store over the graph as it is now. It goes on serving that graph while a load runs."""
        with suppress(StoreError):  # not built yet, or as in `sources`
            return EmbeddedStore([(source, cache_path(self.home, source)) for source in self.sources()])
        with self.alone():
            return EmbeddedStore([(source, self._build(source)) for source in self._read_sources()])

    def load(self, name: str, reader: Reader, paths: Sequence[Path], index: bool = True) -> LoadReport:
        """Read a source and put it in place of any earlier one of that name. On any failure nothing changes.

        Without `index`, the embedded store is built when it is first opened.
        """
        from .tables import Tables  # polars is slow to import, and only loads need it

        self.sources()  # refuse a home of a later format before the long read
        tables = Tables(name)
        reader(paths, tables)
        with self.alone():
            before = catalog.loaded_sources(self.home)
            folder = self.home / "sources" / f"{name}-{uuid.uuid4().hex[:12]}"
            try:
                source = write_source(folder, tables, paths)
                if index:
                    self._build(source)
            except BaseException:
                shutil.rmtree(folder, ignore_errors=True)
                raise
            after = [other for other in before if other.name != name] + [source]
            catalog.commit(self.home, after)
            # Earlier loads of this source, killed ones included, and their caches.
            stale = {*folder.parent.glob(f"{name}-{'?' * 12}"), *self.home.glob("cache/*")}
            caches = {cache_path(self.home, each) for each in self._shipped + after}
            _remove(stale - caches - {each.folder for each in after} - catalog.held(self.home))
        return LoadReport(source, tables.tally, next((other for other in before if other.name == name), None))

    @contextmanager
    def alone(self) -> Iterator[None]:
        """Keep every other load and sync of this home waiting."""
        import filelock  # slow to import, and opening a built store takes no lock

        self.home.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(self.home / "write.lock", is_singleton=True):
            yield

    def _read_sources(self) -> list[Source]:
        return self._shipped + catalog.loaded_sources(self.home)

    def _build(self, source: Source) -> Path:
        path = cache_path(self.home, source)
        if not path.exists():
            from .building import build_cache

            print(f"Indexing {source.edges:,} edges of {source.name}", file=sys.stderr)
            build_cache(source, path)
        return path


def write_source(folder: Path, tables: "Tables", paths: Sequence[Path]) -> Source:
    """Write the tables and their record into the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    nodes, edges = tables.write(folder)
    digest = hashlib.sha256()
    for table in sorted(folder.glob("*.parquet")):
        flush(table)
        with table.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    tally, files = tables.tally, [path.absolute().name for path in paths]
    source = Source(
        folder, tables.source, digest.hexdigest(), files, nodes, edges, tally.read, tally.kept, dict(tally.skipped)
    )
    source.save()
    return source


def _remove(paths: set[Path]) -> None:
    for path in paths:
        with suppress(OSError):  # Windows keeps a file that a reader has open; the next load sweeps it
            shutil.rmtree(path) if path.is_dir() else path.unlink()
