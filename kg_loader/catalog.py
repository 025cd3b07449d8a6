"""Which sources are loaded. One small file names them all, and replacing it is what commits a load."""

import dataclasses
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .durable import replacing
from .errors import StoreError

FORMAT = 2  # of the catalog, of a source's record and of its tables
READABLE = (1, FORMAT)
RECORD = "source.json"


@dataclass(frozen=True)
class Source:
    """A folder with `nodes.parquet`, `edges.parquet` and this record. It never changes once written."""

    folder: Path
    name: str
    digest: str  # of the two tables
    files: list[str]
    nodes: int
    edges: int
    read: int
    kept: int
    skipped: dict[str, int]

    @classmethod
    def open(cls, folder: Path) -> "Source":
        """Return the source in that folder."""
        return cls(folder, **_read(folder / RECORD))

    def record(self) -> dict[str, Any]:
        """Return all but the folder, as JSON values."""
        return {key: value for key, value in dataclasses.asdict(self).items() if key != "folder"}

    def save(self) -> None:
        """Write the record beside the tables."""
        _write(self.folder / RECORD, self.record())


def loaded_sources(home: Path) -> list[Source]:
    """Return the sources that the user has loaded, by name."""
    if not (home / "catalog.json").exists():
        return []
    return [Source.open(home / "sources" / folder) for folder in _read(home / "catalog.json")["sources"]]


def commit(home: Path, sources: list[Source]) -> None:
    """Make these the loaded sources, in one step."""
    _write(home / "catalog.json", {"sources": [source.folder.name for source in sorted(sources, key=lambda s: s.name)]})


def hold(home: Path, server: str, sources: list[Source]) -> None:
    """Keep these tables through later loads: a sync needs them to tell what a curator has changed on that server."""
    (home / "servers").mkdir(parents=True, exist_ok=True)
    _write(home / "servers" / f"{server}.json", {"sources": sorted({source.folder.name for source in sources})})


def held(home: Path) -> set[Path]:
    """Return the folders that are kept for servers."""
    return {home / "sources" / folder for path in home.glob("servers/*.json") for folder in _read(path)["sources"]}


def _read(path: Path) -> dict[str, Any]:
    try:
        content: dict[str, Any] = json.loads(path.read_text(encoding="utf-8"))
    except (OSError, ValueError) as error:
        raise StoreError(
            f"{path} cannot be read ({error}): restore it, or move catalog.json away and load again"
        ) from error
    if (found := content.pop("format", None)) not in READABLE:
        raise StoreError(f"{path} has format {found}, and this Talegraph reads format {FORMAT}: upgrade Talegraph")
    return content


def _write(path: Path, content: dict[str, Any]) -> None:
    with replacing(path) as draft:
        draft.write_text(json.dumps({"format": FORMAT, **content}, indent=2) + "\n", encoding="utf-8")
