"""Tables with a header, as people and spreadsheets save them."""

import csv
import itertools
import re
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from .errors import InputError

SEPARATORS = ",;\t|"
HEADER_WITHIN = 30  # lines
LONGEST_NAME = 40  # of a column
# A spreadsheet runs a cell that begins so, also with full-width signs, unless an apostrophe stands before it.
FORMULA = r"'*[=+\-@\t\r\n\uff1d\uff0b\uff0d\uff20]"

Row = tuple[int, Mapping[str, object] | str]  # a line number with its fields, or with what is wrong there


class Header(NamedTuple):
    line: int
    names: list[str]
    separator: str


def column_key(name: str) -> str:
    """Return a column's name without case, spaces or signs."""
    return re.sub(r"[\W_]", "", name.lower())


def inert(text: str) -> str:
    """Return a cell that a spreadsheet will not run. A negative number stays as it is."""
    return re.sub(rf"^(?={FORMULA})(?!-\d+(\.\d+)?\Z)", "'", text)


def split_cells(line: str, separator: str) -> list[str]:
    """Return the cells of one of a file's first lines."""
    return next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True), [])


def find_header(head: Sequence[str], is_header: Callable[[list[str]], bool]) -> Header | None:
    """Return the line among a file's first that names the wanted columns."""
    headers = []
    for number, line in enumerate(head, 1):
        for separator in SEPARATORS:
            names = list(map(column_key, split_cells(line, separator)))
            is_short = all(len(name) <= LONGEST_NAME for name in names)
            if is_short and is_header(names) and not line.rstrip().endswith((".", "!", "?")):
                headers.append(Header(number, names, separator))
    # A title such as "Story" may stand above the header, and has fewer names.
    return max(headers, key=lambda header: sum(map(bool, header.names)), default=None)


def read_rows(path: Path, lines: Iterator[str], header: Header) -> Iterator[Row]:
    """Yield the rows below the header, by the columns' keys. `lines` is the whole file."""
    for line, cells in read_cells(str(path), lines, header):
        if isinstance(cells, str):
            raise InputError(f"{path} line {line}: {cells}")
        is_long = any(cell.strip() for cell in cells[len(header.names) :])
        yield line, too_many_cells(header) if is_long else dict(zip(header.names, cells, strict=False))


def read_cells(name: str, lines: Iterator[str], header: Header) -> Iterator[tuple[int, list[str] | str]]:
    """Yield each row's line with its cells or its fault, less the empty rows and repeats of the header."""
    first, names, separator = header
    below, raw = itertools.tee(itertools.islice(lines, first, None))
    # A lone column is often typed with no quotes, so its commas belong to the text.
    reader = csv.reader(below, delimiter=separator if len(names) > 1 else "\x1f", skipinitialspace=True, strict=True)
    while True:
        start = first + reader.line_num + 1
        try:
            cells = next(reader, None)
            deque(itertools.islice(raw, first + reader.line_num + 1 - start), 0)
        except csv.Error as error:
            fault = f"{error}; look for an unclosed quote"
            if first + reader.line_num > start:  # there is no telling which rows it swallowed
                raise InputError(f"{name} line {start}: {fault}") from error
            # Where commas separate nothing, people quote nothing, and a cell may begin with speech.
            cells = next(raw).rstrip("\r\n").split(reader.dialect.delimiter)
            if reader.dialect.delimiter not in "\t\x1f" or any(cell.count('"') % 2 for cell in cells):
                yield start, fault
                continue
        if cells is None:
            return
        if any(cell.strip() for cell in cells) and list(map(column_key, cells)) != names:
            yield start, cells


def too_many_cells(header: Header) -> str:
    """Return the fault of a row that is longer than the header."""
    return f"more cells than the header has (quote text that holds {header.separator!r})"
