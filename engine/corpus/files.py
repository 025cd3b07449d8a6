"""Stories from CSV, JSONL and text files, as people save them, and from WritingPrompts."""

import itertools
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal

from kg_loader.errors import InputError
from kg_loader.reading import read_lines
from kg_loader.sheets import HEADER_WITHIN, Row, column_key, find_header, read_rows
from kg_loader.tally import Tally

from ..realizing.brief import SENTENCES
from ..words.sentences import split_sentences
from .story import WrittenStory
from .tokenised import opening_sentences

TEXT_FIELDS = ("sentences", "text", "story", "storytext")
TITLE_FIELDS = ("title", "storytitle")
LAYOUT = "a column or field `text`, or `sentence1`, `sentence2`, …"
SPLITS = {"training": "train", "val": "dev", "valid": "dev", "validation": "dev", "testing": "test"}
GIVEN = "|||"  # follows the given sentence, on a line of a text file

Split = Literal["train", "dev", "test"]
Record = tuple[WrittenStory, Mapping[str, object]]  # a story, and the fields beside it


def read_stories(
    paths: Sequence[Path], tally: Tally, shortest: int = 1, split: Split | None = None
) -> Iterator[WrittenStory]:
    """Yield each distinct story of `shortest` or more sentences, and count the other rows as skipped."""
    seen: set[tuple[str, ...]] = set()
    for path in paths:
        for story, _ in read_records(path, tally, shortest, split):
            if story.sentences in seen:
                tally.kept -= 1
                tally.skip("repeated story", 1)
            else:
                seen.add(story.sentences)
                yield story


def read_records(path: Path, tally: Tally, shortest: int = 1, split: Split | None = None) -> list[Record]:
    """Return a file's stories, repeats too. If its field `split` has several values, only those of `split`."""
    records: list[Record] = []
    for line, row in _rows(path):
        if isinstance(row, str) or (story := _story(row)) is None:
            tally.reject(path, line, row if isinstance(row, str) else "no story text")
        elif len(story.sentences) < shortest:
            tally.reject(path, line, f"fewer than {shortest} sentences")
        else:
            records.append((story, {name: value for name, value in row.items() if name not in TEXT_FIELDS}))
    if not records:
        length = f" of {shortest} or more sentences" if shortest > 1 else ""
        raise InputError(f"{path} holds no story{length}: give CSV or JSONL with {LAYOUT}")
    splits = [SPLITS.get(name := _tidy(row.get("split")).lower(), name) for _, row in records]
    if split and len(set(splits)) > 1:
        if split not in splits:
            raise InputError(f"{path} has several splits, and none is {split}: give a file of one split")
        records = [record for record, name in zip(records, splits, strict=True) if name == split]
        tally.skip(f"not of the {split} split", len(splits) - len(records))
    tally.kept += len(records)
    return records


def _rows(path: Path) -> Iterator[Row]:
    if path.is_dir() and any(path.glob("*.wp_target*")):
        raise InputError(f"{path} is a folder of splits: give one, such as {min(path.glob('*.wp_target*')).name}")
    if {".wp_source", ".wp_target"} & {*path.suffixes}:  # the prompts, in the first, are not used
        stories = read_lines(path.with_name(path.name.replace(".wp_source", ".wp_target")))
        return ((number, {"prompt": "", "story": line}) for number, line in enumerate(stories, 1) if line.strip())
    lines = read_lines(path)
    head = list(itertools.islice(lines, HEADER_WITHIN))
    braces = next((number for number, line in enumerate(head) if line.lstrip().startswith("{")), len(head))
    if header := find_header(head[:braces], lambda names: not {"sentence1", *TEXT_FIELDS}.isdisjoint(names)):
        return read_rows(path, itertools.chain(head, lines), header)
    if braces < len(head):
        return _json_rows(itertools.chain(head[braces:], lines), braces + 1)
    return _text_rows(itertools.chain(head, lines)) if ".txt" in map(str.lower, path.suffixes) else iter(())


def _json_rows(lines: Iterator[str], first: int) -> Iterator[Row]:
    for number, line in enumerate(lines, first):
        if line.strip():
            try:
                yield number, {column_key(name): value for name, value in json.loads(line).items()}
            except (ValueError, AttributeError):
                yield number, "not a JSON object"


def _text_rows(lines: Iterator[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        given, _, rest = line.rpartition(GIVEN)
        if given or re.search(r"[.!?]\W*$", line):
            yield number, {"sentences": [given, *_split(rest)]}
        elif line.strip():  # such as a title
            yield number, "a line that does not end as a sentence does"


def _story(row: Mapping[str, object]) -> WrittenStory | None:
    numbered = sorted((int(name[8:]), name) for name in row if re.fullmatch(r"sentence\d{1,3}", name))
    text = [row[name] for _, name in numbered] or _first(row, TEXT_FIELDS)
    if row.keys() >= {"prompt", "story"} and isinstance(text, str):
        text = opening_sentences(text, SENTENCES)
    parts = text if isinstance(text, list) else _split(text)
    sentences = tuple(sentence for part in parts if (sentence := _tidy(part)))
    return WrittenStory(_tidy(_first(row, TITLE_FIELDS)), sentences) if sentences else None


def _split(text: object) -> list[str]:
    """In a text with no capitals, as outputs are often published, every stop ends a sentence."""
    is_lower = re.sub(r"\[\w+\]", "", plain := _tidy(text)).islower()
    return re.split(r"(?<=[.!?]) (?![.!?])", plain) if is_lower else split_sentences(plain)


def _first(row: Mapping[str, object], names: Sequence[str]) -> object:
    return next((row[name] for name in names if row.get(name)), None)


def _tidy(value: object) -> str:
    return " ".join(value.split()) if isinstance(value, str) else ""
