"""The rows of a batch's input: keyword sets a line, a table with a header, or JSONL."""

import itertools
import json
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from kg_loader.errors import InputError
from kg_loader.reading import read_lines
from kg_loader.sheets import HEADER_WITHIN, SEPARATORS, Header, column_key, read_cells, split_cells, too_many_cells

from ..request import split_keywords
from .rows import roles_of

ASIDE = re.compile(r"```\w*\s*$|sep=.\s*$")  # around a file that was copied from a page, or saved for Excel
COMMENT = re.compile(r"(#|//)(\s|$)")
ADVICE = "name a column keywords, triples or first_sentence"


class Row(NamedTuple):
    """`fault` is why the row cannot be read, if so."""

    line: int
    values: dict[str, Any]
    fault: str = ""


def read_input(path: Path, name: str) -> Iterator[Row]:
    """Yield the rows that are not empty. `name` is what messages call the file."""
    lines = ("\n" if ASIDE.match(line) else line for line in read_lines(path))
    head = list(itertools.islice(lines, 2 * HEADER_WITHIN))
    if any("\0" in line for line in head):
        raise InputError(f"{name} is not UTF-8 text: save it as CSV in UTF-8")
    filled, whole = [line.strip() for line in head if line.strip()], itertools.chain(head, lines)
    if filled and re.fullmatch(r"\{|\[\s*(\{.*)?", filled[0]):
        raise InputError(f"{name} is one JSON value: give one object a line")
    if 2 * sum(line.startswith(("{", "[")) for line in filled) > len(filled) or path.suffix.lower() == ".jsonl":
        return (
            _from_json(number, line) for number, line in enumerate(whole, 1) if line.strip() and not COMMENT.match(line)
        )
    if header := _find_header(head, path.suffix.lower()):
        if any(map(_cells, head[: header.line - 1])):
            print(f"{name}: the header is on line {header.line}, and what is above it is left out", file=sys.stderr)
        return _from_table(name, whole, header, head)
    rows = [cells for line in filled if (cells := _cells(line))]
    is_numbered = len(rows) > 2 and all(cells[0].isdecimal() for cells in rows[1:])
    has_lists = any(
        len(cells := _filled(line, ",")) > 1 and any(map(re.compile(r",\D").search, cells)) for line in filled
    )
    if is_numbered or has_lists or any(cells[1:] and "id" in map(column_key, cells) for cells in rows[:1]):
        raise InputError(f"{name} is a table, and its header does not say what to tell: {ADVICE}")
    return _from_lines(whole, has_separators=any(cells[1:] for cells in rows))


def _find_header(head: Sequence[str], suffix: str) -> Header | None:
    """Return the first line that names a request's column. A title may stand above it, but no keyword sets."""
    lone, is_title = None, True
    for number, line in enumerate(head[:HEADER_WITHIN], 1):
        separator = max(SEPARATORS, key=lambda each: (_asks(cells := split_cells(line, each)), len(cells)))
        header = Header(number, list(map(column_key, cells := split_cells(line, separator))), separator)
        names = [cell for cell in cells if cell.strip()]
        is_sure = "id" in header.names or len(roles_of(names)) == len(names)
        is_named = suffix in {".csv", ".tsv"} and not {"keywords", "triples", "firstsentence"}.isdisjoint(header.names)
        is_placed = (is_title and (is_sure or suffix != ".txt")) or (not lone and (is_named or "id" in header.names))
        if _asks(cells) and is_placed and _is_meant(header, head):
            if names[1:]:
                return header
            if column_key(line) != "keyword" or not any(map(_cells, head[: number - 1])):  # else it is one, in a list
                lone = lone or header  # it may be the title of a wider one
        is_title &= len(_filled(line, separator)) < 2 or line.startswith("#")
    return lone


def _asks(names: Sequence[str]) -> bool:
    return bool(set(roles_of(names).values()) - {"seed"})


def _is_meant(header: Header, head: Sequence[str]) -> bool:
    """Return False if it is a keyword set that holds such a word, as "judge, sentence, prison" does."""
    places = [at for at, name in enumerate(header.names) if name in {"sentence", "triple", "triples"}]
    if not places or _asks([name for at, name in enumerate(header.names) if at not in places]):
        return True
    below = (split_cells(line, header.separator) if header.names[1:] else [line] for line in head[header.line :])
    cells = [cell for row in below for at, cell in enumerate(row) if at in places and cell.strip()]
    return 2 * sum(len(re.findall(r"\w+", cell)) > 2 for cell in cells) >= max(len(cells), 1)


def _filled(line: str, separator: str) -> list[str]:
    return [cell for cell in split_cells(line, separator) if cell.strip()]


def _from_json(number: int, line: str) -> Row:
    try:
        value = json.loads(line, parse_constant=lambda name: None)
        json.dumps(value, ensure_ascii=False).encode()
    except (ValueError, RecursionError) as error:
        return Row(number, {}, f"the line is not JSON ({getattr(error, 'msg', 'it holds what is not text')})")
    return Row(number, value if isinstance(value, dict) else {"keywords": value})


def _from_lines(lines: Iterator[str], has_separators: bool) -> Iterator[Row]:
    """In a file with no separators, spaces separate."""
    for number, line in enumerate(lines, 1):
        if (cells := _cells(line)) and not COMMENT.match(line):
            yield Row(number, {"keywords": cells if has_separators or cells[1:] else cells[0]})


def _cells(line: str) -> list[str]:
    """Return a line's keywords, whatever separates and quotes them."""
    return [bare for cell in split_keywords(line.replace("|", ";")) if (bare := cell.strip().strip('"').strip())]


def _from_table(name: str, lines: Iterator[str], header: Header, head: Sequence[str]) -> Iterator[Row]:
    if head[header.line - 1].count('"') % 2:
        raise InputError(f"{name} line {header.line}: a column's name has a line break or a lone quote: remove it")
    names = [cell.strip() for cell in split_cells(head[header.line - 1], header.separator)]
    if twice := [each for each in names if each and names.count(each) > 1 and roles_of([each]).get(each) != "keywords"]:
        raise InputError(f"{name} has two columns named {twice[0]!r}: rename one")
    roles, last = roles_of(names), max(at for at, each in enumerate(names) if each)
    # Keywords typed with no quotes spill into the cells after the last name.
    places = [at for at, each in enumerate(names) if roles.get(each) == "keywords"]
    below = (split_cells(line, header.separator) if names[1:] else [line] for line in head[header.line :])
    has_separators = bool(places) and any(
        _cells(";".join(row[places[0] : None if last in places else places[0] + 1]))[1:] for row in below
    )
    for line, cells in read_cells(name, lines, header):
        if isinstance(cells, str):
            yield Row(line, {}, cells)
            continue
        spilt = [cell for cell in cells[last + 1 :] if cell.strip()]
        values: dict[str, Any] = {
            each or f"column_{at + 1}": cell
            for at, (each, cell) in enumerate(itertools.zip_longest(names[: last + 1], cells[: last + 1], fillvalue=""))
            if at not in places and (each or cell.strip())
        }
        if places:
            chosen = [cells[at] for at in places if at < len(cells)] + spilt * (last in places)
            is_text = len(places) == len(chosen) == 1 and (not has_separators or chosen[0].lstrip().startswith("["))
            values["keywords"] = chosen[0] if is_text else list(filter(str.strip, chosen))
        yield Row(line, values, too_many_cells(header) if spilt and last not in places else "")
