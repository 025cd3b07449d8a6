"""The content of a text file, plain or compressed."""

import codecs
import io
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TypeVar

import indexed_bzip2
from tqdm import tqdm
from xopen import xopen

from .errors import InputError

BLOCK = 16 << 20  # bytes

Item = TypeVar("Item")


def read_lines(path: Path) -> Iterator[str]:
    """Yield the lines of a UTF-8 file with their ends, showing progress."""
    with _opened(path) as (stream, show):
        text = io.TextIOWrapper(stream, encoding="utf-8-sig", newline="")
        while lines := text.readlines(1 << 20):
            yield from lines
            show()


def read_blocks(path: Path) -> Iterator[bytes]:
    """Yield many whole lines at a time."""
    return one_ahead(_blocks(path))


def one_ahead(items: Iterator[Item]) -> Iterator[Item]:
    """Yield each item while another thread makes the next."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = pool.submit(next, items, None)
            yield item


def _blocks(path: Path) -> Iterator[bytes]:
    with _opened(path) as (stream, show):
        block = stream.read(BLOCK).removeprefix(codecs.BOM_UTF8)
        while block:
            yield block + stream.readline(BLOCK)
            show()
            block = stream.read(BLOCK)


def not_text(path: Path) -> InputError:
    """Return the error for bytes that are no text."""
    return InputError(f"{path} is not UTF-8 text: check that it is the right file, and save it as UTF-8")


@contextmanager
def _opened(path: Path) -> Iterator[tuple[IO[bytes], Callable[[], object]]]:
    """Yield the unpacked bytes, and a function that shows how far they have been read."""
    if not path.is_file():
        raise InputError(f"{path} is not a file: give the path of one")
    try:
        with (
            path.open("rb") as raw,
            tqdm(total=path.stat().st_size, desc=path.name, unit="B", unit_scale=True, delay=1) as bar,
        ):
            if path.suffix == ".bz2":  # four times as fast as Python's own
                with indexed_bzip2.open(str(path), parallelization=1) as packed:
                    yield packed, lambda: bar.update(packed.tell_compressed() // 8 - bar.n)
            else:
                with xopen(raw, "rb", threads=0) as stream:
                    yield stream, lambda: bar.update(raw.tell() - bar.n)
    except UnicodeDecodeError as error:
        raise not_text(path) from error
    except PermissionError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}): check its permissions") from error
    except Exception as error:  # each decompressor has errors of its own
        raise InputError(f"{path} is cut short or damaged ({error}): fetch it again") from error
