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

from .durable import replacing
from .errors import DownloadError


@dataclass(frozen=True)
class Download:
    """A file at a public address, pinned by its checksum where a trustworthy one is known."""

    url: str
    bytes: int | None = None
    sha256: str | None = None


def official(source: str) -> list[Download]:
    """Return the downloads of a source."""
    pins = tomllib.loads(resources.files("kg_loader").joinpath("downloads.toml").read_text(encoding="utf-8"))
    return [Download(**pin) for pin in pins[source]]


def fetch(download: Download, folder: Path) -> Path:
    """Return the file in `folder`, downloading it unless a good copy is there."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / download.url.rpartition("/")[2]
    with filelock.FileLock(folder / f"{path.name}.lock"):
        if path.exists() and _is_good(path, download):
            return path
        print(
            f"Downloading {download.url}" + (f" ({download.bytes / 1e6:.0f} MB)" if download.bytes else ""),
            file=sys.stderr,
        )
        cure = "try again, or download it yourself and give its path"
        try:
            with replacing(path) as draft:
                with (
                    urllib.request.urlopen(download.url, timeout=60) as response,
                    tqdm.wrapattr(response, "read", total=download.bytes or response.length, desc=path.name) as stream,
                    draft.open("wb") as file,
                ):
                    shutil.copyfileobj(stream, file)
                    if response.length and not download.sha256:  # the bytes that were promised and have not come
                        raise DownloadError(f"{download.url} arrived cut short: {cure}")
                if not _is_good(draft, download):
                    raise DownloadError(f"{download.url} arrived with the wrong checksum: {cure}")
        except (OSError, http.client.HTTPException) as error:
            raise DownloadError(f"{download.url} could not be downloaded ({error}): {cure}") from error
        return path


def _is_good(path: Path, download: Download) -> bool:
    with path.open("rb") as file:
        return download.sha256 is None or download.sha256 == hashlib.file_digest(file, "sha256").hexdigest()
