"""A user's graph: the sources in one home folder, and the store over them."""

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
from .atomic import flush
from .catalog import Source
from .embedded import EmbeddedStore, cache_path
from .errors import StoreError
from .store import Store
from .tally import Tally

if TYPE_CHECKING:
    from .tables import Tables

Reader = Callable[[Sequence[Path], "Tables"], None]


@dataclass(frozen=True)
class LoadReport:
    """What a load added, and the source of the same name that it replaced."""

    source: Source
    tally: Tally
    replaced: Source | None

    def __str__(self) -> str:
        lines = [f"{self.source.name}: {self.tally}", f"{self.source.nodes:,} nodes, {self.source.edges:,} edges"]
        if self.replaced:
            lines.append(f"Replaced the earlier load of {', '.join(self.replaced.files)}")
        return "\n".join(lines)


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
            with self._alone():
                return self._read_sources()

    def version(self) -> str:
        """Return a name that changes whenever the graph does."""
        return cache_path(self.home, self.sources()).stem

    def open(self) -> Store:
        """Return a store over the graph as it is now. It goes on serving that graph while a load runs."""
        path = cache_path(self.home, self.sources())
        if path.exists():
            with suppress(StoreError):  # as in `sources`
                return EmbeddedStore(path)
        with self._alone():
            return EmbeddedStore(self._build(self._read_sources()))

    def load(self, name: str, reader: Reader, paths: Sequence[Path]) -> LoadReport:
        """Read a source and put it in place of any earlier one of that name. On any failure nothing changes."""
        from .tables import Tables  # polars is slow to import, and only loads need it

        self.sources()  # refuse a home of a later format before the long read
        tables = Tables(name)
        reader(paths, tables)
        with self._alone():
            before = catalog.loaded_sources(self.home)
            source = write_source(self.home / "sources" / f"{name}-{uuid.uuid4().hex[:12]}", tables, paths)
            after = [other for other in before if other.name != name] + [source]
            try:
                store = self._build(self._shipped + after)
            except BaseException:
                shutil.rmtree(source.folder)
                raise
            catalog.commit(self.home, after)
            # Earlier loads of this source, killed ones included, and every store but the new one.
            stale = {*source.folder.parent.glob(f"{name}-{'?' * 12}"), *store.parent.iterdir()}
            _remove(stale - {store, *(each.folder for each in after)})
        return LoadReport(source, tables.tally, next((other for other in before if other.name == name), None))

    def _read_sources(self) -> list[Source]:
        return self._shipped + catalog.loaded_sources(self.home)

    @contextmanager
    def _alone(self) -> Iterator[None]:
        import filelock  # slow to import, and opening a built store takes no lock

        self.home.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(self.home / "write.lock"):
            yield

    def _build(self, sources: list[Source]) -> Path:
        path = cache_path(self.home, sources)
        if not path.exists():
            from .building import build_store

            print(f"Indexing {sum(source.edges for source in sources):,} edges", file=sys.stderr)
            build_store(sources, path)
        return path


def write_source(folder: Path, tables: "Tables", paths: Sequence[Path]) -> Source:
    """Write the tables and their record into the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    nodes, edges = tables.write(folder)
    digest = hashlib.sha256()
    for table in sorted(folder.glob("*.parquet")):
        flush(table)
        digest.update(table.read_bytes())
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
