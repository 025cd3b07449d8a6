"""Lines of a text file, plain or compressed."""

from collections.abc import Iterator
from pathlib import Path

from tqdm import tqdm
from xopen import xopen

from .errors import InputError


def read_lines(path: Path) -> Iterator[str]:
    """Yield the lines of a UTF-8 file with their ends, showing progress."""
    if not path.is_file():
        raise InputError(f"{path} is not a file: give the path of one")
    try:
        with (
            path.open("rb") as raw,
            xopen(raw, "rt", encoding="utf-8-sig", newline="", threads=0) as text,
            tqdm(total=path.stat().st_size, desc=path.name, unit="B", unit_scale=True, delay=1) as bar,
        ):
            while lines := text.readlines(1 << 20):
                yield from lines
                bar.update(raw.tell() - bar.n)
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text: check that it is the right file, and save it as UTF-8") from error
    except PermissionError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}): check its permissions") from error
    except Exception as error:  # each decompressor that xopen may choose has errors of its own
        raise InputError(f"{path} is cut short or damaged ({error}): fetch it again") from error
