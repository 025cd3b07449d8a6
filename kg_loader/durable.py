"""Files that are either whole or not there, after a kill or a power cut."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import InputError


def flush(path: Path) -> None:
    """Put the file's content on the disk."""
    with path.open("rb+") as file:
        os.fsync(file.fileno())


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of `path` if the block ends well."""
    draft = path.with_name(f"{path.name}.part")
    try:
        yield draft
        flush(draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def creating(path: Path, overwrite: bool) -> Iterator[Path]:
    """As `replacing`, for a file that the user named."""
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"{path} cannot be written: give a file in a folder that exists")
    if path.exists() and not overwrite:
        raise InputError(f"{path} exists: choose another name, or add --overwrite")
    with replacing(path) as draft:
        yield draft
