"""Stories from CSV and JSONL files, as people save them."""

import itertools
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from kg_loader.errors import InputError
from kg_loader.reading import read_lines
from kg_loader.sheets import HEADER_WITHIN, Row, column_key, find_header, read_rows
from kg_loader.tally import Tally

from ..words.sentences import split_sentences
from .story import WrittenStory

TEXT_FIELDS = ("sentences", "text", "story", "storytext")
TITLE_FIELDS = ("title", "storytitle")
LAYOUT = "a column or field `text`, or `sentence1`, `sentence2`, …"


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


def _rows(path: Path) -> Iterator[Row]:
    lines = read_lines(path)
    head = list(itertools.islice(lines, HEADER_WITHIN))
    braces = next((number for number, line in enumerate(head) if line.lstrip().startswith("{")), len(head))
    if header := find_header(head[:braces], lambda names: not {"sentence1", *TEXT_FIELDS}.isdisjoint(names)):
        return read_rows(path, itertools.chain(head, lines), header)
    return _json_rows(itertools.chain(head[braces:], lines), braces + 1) if braces < len(head) else iter(())


def _json_rows(lines: Iterator[str], first: int) -> Iterator[Row]:
    for number, line in enumerate(lines, first):
        if line.strip():
            try:
                yield number, {column_key(name): value for name, value in json.loads(line).items()}
            except (ValueError, AttributeError):
                yield number, "not a JSON object"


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
