"""Stories from CSV and JSONL files, as people save them."""

import csv
import itertools
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from kg_loader.errors import InputError
from kg_loader.reading import read_lines
from kg_loader.tally import Tally

from ..words.sentences import split_sentences
from .story import WrittenStory

SEPARATORS = ",;\t|"
HEADER_WITHIN = 30  # lines
LONGEST_NAME = 40  # of a column
TEXT_FIELDS = ("sentences", "text", "story", "storytext")
TITLE_FIELDS = ("title", "storytitle")
LAYOUT = "a column or field `text`, or `sentence1`, `sentence2`, …"

_Row = tuple[int, Mapping[str, object] | str]  # a line number with its fields, or with what is wrong there


def read_stories(paths: Sequence[Path], tally: Tally, shortest: int = 1) -> Iterator[WrittenStory]:
    """Yield each distinct story of `shortest` or more sentences, and count the other rows as skipped."""
    seen: set[tuple[str, ...]] = set()
    for path in paths:
        found = False
        for line, row in _rows(path):
            story = None if isinstance(row, str) else _story(row)
            if story is None:
                tally.reject(path, line, row if isinstance(row, str) else "no story text")
            elif len(story.sentences) < shortest:
                tally.reject(path, line, f"fewer than {shortest} sentences")
            elif story.sentences in seen:
                found = True
                tally.skipped["repeated story"] += 1
            else:
                found = True
                seen.add(story.sentences)
                tally.kept += 1
                yield story
        if not found:
            length = f" of {shortest} or more sentences" if shortest > 1 else ""
            raise InputError(f"{path} holds no story{length}: give CSV or JSONL with {LAYOUT}")


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _rows(path: Path) -> Iterator[_Row]:
    lines = read_lines(path)
    head = list(itertools.islice(lines, HEADER_WITHIN))
    headers: list[tuple[int, list[str], str]] = []
    for number, line in enumerate(head, 1):
        if line.lstrip().startswith("{") and not headers:
            return _json_rows(itertools.chain(head[number - 1 :], lines), number)
        for separator in SEPARATORS:
            names = [_key(cell) for cell in next(csv.reader([line[:10_000]], delimiter=separator), [])]
            if _is_header(names) and not line.rstrip().endswith((".", "!", "?")):
                headers.append((number, names, separator))
    if not headers:
        return iter(())
    # A title such as "Story" may stand above the header, and has fewer names.
    number, names, separator = max(headers, key=lambda header: sum(map(bool, header[1])))
    return _table_rows(path, itertools.chain(head[number:], lines), number, names, separator)


def _is_header(names: list[str]) -> bool:
    return not {"sentence1", *TEXT_FIELDS}.isdisjoint(names) and all(len(name) <= LONGEST_NAME for name in names)


def _json_rows(lines: Iterator[str], first: int) -> Iterator[_Row]:
    for number, line in enumerate(lines, first):
        if line.strip():
            try:
                yield number, {_key(name): value for name, value in json.loads(line).items()}
            except (ValueError, AttributeError):
                yield number, "not a JSON object"


def _table_rows(path: Path, lines: Iterator[str], header: int, names: list[str], separator: str) -> Iterator[_Row]:
    # A lone column is often typed with no quotes, so its commas belong to the text.
    reader = csv.reader(lines, delimiter=separator if len(names) > 1 else "\x1f", skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells[len(names) :]):
                yield header + reader.line_num, f"more cells than the header has (quote text that holds {separator!r})"
            elif any(cell.strip() for cell in cells) and [_key(cell) for cell in cells] != names:
                yield header + reader.line_num, dict(zip(names, cells, strict=False))
    except csv.Error as error:
        raise InputError(f"{path} line {header + reader.line_num}: {error}; look for an unclosed quote") from error


def _story(row: Mapping[str, object]) -> WrittenStory | None:
    numbered = sorted((int(name[8:]), name) for name in row if re.fullmatch(r"sentence\d{1,3}", name))
    text = [row[name] for _, name in numbered] or _first(row, TEXT_FIELDS)
    parts = text if isinstance(text, list) else split_sentences(_tidy(text))
    sentences = tuple(sentence for part in parts if (sentence := _tidy(part)))
    return WrittenStory(_tidy(_first(row, TITLE_FIELDS)), sentences) if sentences else None


def _first(row: Mapping[str, object], names: Sequence[str]) -> object:
    return next((row[name] for name in names if row.get(name)), None)


def _tidy(value: object) -> str:
    return " ".join(value.split()) if isinstance(value, str) else ""
