"""Tables with a header, as people and spreadsheets save them."""

import csv
import itertools
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from .errors import InputError

SEPARATORS = ",;\t|"
HEADER_WITHIN = 30  # lines
LONGEST_NAME = 40  # of a column
FORMULA = r"'*[=+\-@\t\r]"  # a spreadsheet runs a cell that begins so, unless an apostrophe stands before it

Row = tuple[int, Mapping[str, object] | str]  # a line number with its fields, or with what is wrong there


class Header(NamedTuple):
    line: int
    names: list[str]
    separator: str


def column_key(name: str) -> str:
    """Return a column's name without case, spaces or signs."""
    return re.sub(r"[\W_]", "", name.lower())


def find_header(head: Sequence[str], is_header: Callable[[list[str]], bool]) -> Header | None:
    """Return the line among a file's first that names the wanted columns."""
    headers = []
    for number, line in enumerate(head, 1):
        for separator in SEPARATORS:
            cells = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True), [])
            names = list(map(column_key, cells))
            is_short = all(len(name) <= LONGEST_NAME for name in names)
            if is_short and is_header(names) and not line.rstrip().endswith((".", "!", "?")):
                headers.append(Header(number, names, separator))
    # A title such as "Story" may stand above the header, and has fewer names.
    return max(headers, key=lambda header: sum(map(bool, header.names)), default=None)


def read_rows(path: Path, lines: Iterator[str], header: Header) -> Iterator[Row]:
    """Yield the rows below the header, less the empty ones and repeats of the header. `lines` is the whole file."""
    first, names, separator = header
    below = itertools.islice(lines, first, None)
    # A lone column is often typed with no quotes, so its commas belong to the text.
    reader = csv.reader(below, delimiter=separator if len(names) > 1 else "\x1f", skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells[len(names) :]):
                yield first + reader.line_num, f"more cells than the header has (quote text that holds {separator!r})"
            elif any(cell.strip() for cell in cells) and list(map(column_key, cells)) != names:
                yield first + reader.line_num, dict(zip(names, cells, strict=False))
    except csv.Error as error:
        raise InputError(f"{path} line {first + reader.line_num}: {error}; look for an unclosed quote") from error
