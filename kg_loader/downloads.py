"""The official dumps, fetched and checked."""

import hashlib
import http.client
import shutil
import sys
import tomllib
import urllib.request
from dataclasses import dataclass
from importlib import resources
from pathlib import Path

import filelock
from tqdm import tqdm

from .atomic import replacing
from .errors import DownloadError


@dataclass(frozen=True)
class Download:
    """A file at a public address, pinned by its checksum."""

    url: str
    bytes: int
    sha256: str


def official(source: str) -> Download:
    """Return the pinned download of a source."""
    pins = tomllib.loads(resources.files("kg_loader").joinpath("downloads.toml").read_text(encoding="utf-8"))
    return Download(**pins[source])


def fetch(download: Download, folder: Path) -> Path:
    """Return the file in `folder`, downloading it unless a good copy is there."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / download.url.rpartition("/")[2]
    with filelock.FileLock(folder / f"{path.name}.lock"):
        if path.exists() and _checksum(path) == download.sha256:
            return path
        print(f"Downloading {download.url} ({download.bytes / 1e6:.0f} MB)", file=sys.stderr)
        cure = "try again, or download it yourself and give its path"
        try:
            with replacing(path) as draft:
                with (
                    urllib.request.urlopen(download.url, timeout=60) as response,
                    tqdm.wrapattr(response, "read", total=download.bytes, desc=path.name) as stream,
                    draft.open("wb") as file,
                ):
                    shutil.copyfileobj(stream, file)
                if _checksum(draft) != download.sha256:
                    raise DownloadError(f"{download.url} arrived with the wrong checksum: {cure}")
        except (OSError, http.client.HTTPException) as error:
            raise DownloadError(f"{download.url} could not be downloaded ({error}): {cure}") from error
        return path


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
