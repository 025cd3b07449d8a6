"""ConceptNet's assertions dump: its edges between English terms."""

import json
import math
from collections.abc import Sequence
from pathlib import Path

from .errors import InputError
from .model import Edge, concept
from .reading import read_lines
from .tables import Tables

ENGLISH = "/c/en/"
GIVE_UP_AFTER = 1000  # lines, if none of them is an assertion


def read_conceptnet(paths: Sequence[Path], tables: Tables) -> None:
    """Add the English edges of the dump files."""
    for path in paths:
        _read(path, tables)
    if not tables.tally.kept:
        raise InputError(f"{paths[0]} has no edge between two English terms: give the whole assertions dump")


def _read(path: Path, tables: Tables) -> None:
    tally, recognised = tables.tally, False
    for number, line in enumerate(read_lines(path), 1):
        cells = line.split("\t")
        if len(cells) < 5 or not cells[1].startswith("/r/"):
            if line.strip():
                tally.reject(path, number, "not five tab-separated columns of an assertion")
            if number > GIVE_UP_AFTER and not recognised:
                break
            continue
        recognised = True
        if cells[1] == "/r/ExternalURL":
            tally.skipped["link to another site"] += 1
        elif cells[2].startswith(ENGLISH) and cells[3].startswith(ENGLISH):
            if fault := _add(cells, tables):
                tally.reject(path, number, fault)
            else:
                tally.kept += 1
        elif cells[2].startswith("/c/") and cells[3].startswith("/c/"):
            tally.skipped["another language"] += 1
        else:
            tally.reject(path, number, "an end is not a concept URI")
    if not recognised:
        raise InputError(f"{path} is not a ConceptNet dump: give the tab-separated assertions file, plain or gzip")


def _add(cells: list[str], tables: Tables) -> str | None:
    """Add the edge, or return what is wrong with its row."""
    try:
        weight = float(json.loads(cells[4])["weight"])
    except (ValueError, KeyError, TypeError):
        weight = math.nan
    if not math.isfinite(weight):
        return "no weight in the JSON column"
    (start, *start_tags), (end, *end_tags) = _term(cells[2]), _term(cells[3])
    first, second = concept(start or ""), concept(end or "")
    if not first.name or not second.name:
        return "an end is not a concept URI"
    relation = cells[1].removeprefix("/r/").rstrip("/")
    tables.add_edge(Edge(tables.add_node(first), relation, tables.add_node(second), weight, *start_tags, *end_tags))
    return None


def _term(uri: str) -> list[str | None]:
    """Return term, part of speech and sense: ["cat", "n", "wn/animal"] for /c/en/cat/n/wn/animal."""
    return [*uri.strip().removeprefix(ENGLISH).rstrip("/").split("/", 2), None, None][:3]
