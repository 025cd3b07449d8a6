"""What the system is told about our memory."""

import ctypes
import mmap
import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil


def keep_freed_memory() -> None:
    """Stop glibc from handing each step's tensors back to the system, only to fault them in again."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3
        ctypes.CDLL(None).mallopt(trim_threshold, 2**31 - 1)
        ctypes.CDLL(None).mallopt(mmap_threshold, 32 << 20)


@contextmanager
def mapped_briefly(path: Path) -> Iterator[None]:
    """On Linux, hand back the pages of a file that are mapped and read within. Those still needed are read again."""
    before = _mappings(path)
    yield
    for span in _mappings(path) - before:
        start, end = (int(address, 16) for address in span.split("-"))
        ctypes.CDLL(None).madvise(ctypes.c_void_p(start), ctypes.c_size_t(end - start), mmap.MADV_DONTNEED)


def _mappings(path: Path) -> set[str]:
    """Return where the file is mapped and unchanged."""
    if sys.platform != "linux":
        return set()
    name = str(path.resolve())
    return {
        each.addr for each in psutil.Process().memory_maps(grouped=False) if each.path == name and not each.anonymous
    }
