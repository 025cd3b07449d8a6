"""Filled-in sheets, read back into a table."""

import itertools
import json
import re
import statistics
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kg_loader.durable import replacing
from kg_loader.errors import InputError
from kg_loader.reading import read_lines
from kg_loader.sheets import HEADER_WITHIN, find_header, read_rows

from .measures import Score, share
from .report import cell, markdown
from .sheet import FORMAT, KEY

SCALES = ("coherence", "creativity")
VERDICTS = {"1": 1.0, "a": 1.0, "2": -1.0, "b": -1.0, "tie": 0.0, "0": 0.0, "=": 0.0}

Marks = dict[tuple[str, str], float]  # by a row's id and a column


@dataclass(frozen=True)
class Ratings:
    """Each story counts once, with the mean of its raters. A pair goes to the story that more of them prefer."""

    systems: dict[str, dict[str, Any]]  # "stories", and a `Score` for each scale
    pairs: dict[str, dict[str, Any]]  # "pairs", "ties", and the first system's "wins" among the rest
    raters: int
    agreement: float | None  # the mean correlation of two raters' coherence

    def table(self) -> str:
        """Return Markdown, each value with half the width of its 95% interval."""
        rows = [
            [name, str(row["stories"]), *(cell(row[each], 2) for each in SCALES)] for name, row in self.systems.items()
        ]
        pairs = [[name, str(row["pairs"]), str(row["ties"]), cell(row["wins"])] for name, row in self.pairs.items()]
        blocks = [markdown([["System", "Stories", *map(str.title, SCALES)], *rows])] * bool(rows)
        blocks += [markdown([["Pair", "Pairs", "Ties", "Wins, % of the rest"], *pairs])] * bool(pairs)
        agreed = "" if self.agreement is None else f", who agree on coherence at r = {self.agreement:.2f}"
        return "\n\n".join([*blocks, f"Raters: {self.raters}{agreed}"])

    def to_dict(self) -> dict[str, Any]:
        """Return them as JSON values."""
        systems, pairs = (
            {name: {key: _plain(value) for key, value in row.items()} for name, row in table.items()}
            for table in (self.systems, self.pairs)
        )
        return {
            "format": FORMAT,
            "raters": self.raters,
            "agreement": self.agreement,
            "systems": systems,
            "pairs": pairs,
        }


def read_ratings(folder: Path, paths: Sequence[Path]) -> Ratings:
    """Return the table for a folder's sheet, from one file for each rater, and write it there."""
    try:
        key = dict(json.loads((folder / KEY).read_bytes())["rows"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{folder} has no sound {KEY}: give the folder of the sheet with -o") from error
    raters = [_marks(path, key) for path in dict.fromkeys(paths)]
    found: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for row_id, column in sorted({place for marks in raters for place in marks}):
        mean = statistics.fmean(marks[row_id, column] for marks in raters if (row_id, column) in marks)
        found[" against ".join(key[row_id]["systems"])][column].append(-mean if key[row_id]["swapped"] else mean)
    systems, pairs = {}, {}
    for name, columns in sorted(found.items()):
        if verdicts := columns["better"]:
            wins = share([(each > 0, 1) for each in verdicts if each])
            pairs[name] = {"pairs": len(verdicts), "ties": verdicts.count(0), "wins": wins}
        else:
            scores = {scale: share([(mark, 1) for mark in columns[scale]], scale=1) for scale in SCALES}
            systems[name] = {"stories": max(map(len, columns.values())), **scores}
    ratings = Ratings(systems, pairs, len(raters), _agreement(raters))
    for name, text in {"ratings.md": ratings.table(), "ratings.json": json.dumps(ratings.to_dict(), indent=2)}.items():
        with replacing(folder / name) as draft:
            draft.write_text(text + "\n", encoding="utf-8")
    return ratings


def _marks(path: Path, key: Mapping[str, Any]) -> Marks:
    """Return what one rater filled in. Only the ids and the marks need be there."""
    head = list(itertools.islice(read_lines(path), HEADER_WITHIN))
    if not (header := find_header(head, lambda names: "id" in names and not {*SCALES, "better"}.isdisjoint(names))):
        raise InputError(f"{path} has no header with id, and coherence, creativity or better: save the sheet as CSV")
    marks: Marks = {}
    for line, row in read_rows(path, read_lines(path), header):
        if isinstance(row, str):
            raise InputError(f"{path} line {line}: {row}")
        cells = {name: str(row.get(name, "")).strip().lower() for name in ("id", *SCALES, "better")}
        row_id = cells.pop("id")
        for column, text in ((column, text) for column, text in cells.items() if text):
            if row_id not in key:
                raise InputError(f"{path} line {line}: this folder's sheet has no row {row_id[:20]!r}")
            if (column == "better") != (len(key[row_id]["systems"]) == 2):
                raise InputError(f"{path} line {line}: rate a single story, and say which of two is better")
            if (mark := _mark(column, text)) is None or marks.setdefault((row_id, column), mark) != mark:
                cure = "1, 2 or tie" if column == "better" else "1 to 5"
                raise InputError(f"{path} line {line}: {column} is {text[:20]!r}: give {cure}, once for each row")
    if not marks:
        raise InputError(f"{path} holds no rating: fill in the sheet first")
    return marks


def _mark(column: str, text: str) -> float | None:
    if column == "better":
        return VERDICTS.get(re.sub(r"[.,]0+$", "", text))
    return float(text.replace(",", ".")) if re.fullmatch(r"[1-4]([.,]\d+)?|5([.,]0+)?", text) else None


def _agreement(raters: Sequence[Marks]) -> float | None:
    correlations = []
    for first, second in itertools.combinations(raters, 2):
        shared = [place for place in first if place in second and place[1] == SCALES[0]]
        columns = [first[place] for place in shared], [second[place] for place in shared]
        if all(len(set(column)) > 1 for column in columns):
            correlations.append(statistics.correlation(*columns))
    return round(statistics.fmean(correlations), 3) if correlations else None


def _plain(value: object) -> object:
    return {part: round(number, 2) for part, number in value._asdict().items()} if isinstance(value, Score) else value
