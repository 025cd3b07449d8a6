"""A curator's own facts, from CSV."""

import itertools
import re
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path

from .errors import InputError
from .facts import check_relation, check_term, check_weight
from .model import Edge
from .reading import read_lines
from .sheets import FORMULA, HEADER_WITHIN, find_header, read_rows
from .tables import Tables

# What each of start, relation and end may be called, the likeliest first.
COLUMNS = (
    ("start", "subject", "head", "from", "source"),
    ("relation", "predicate", "verb", "relationship", "type"),
    ("end", "object", "tail", "to", "target"),
)


def read_edges(paths: Sequence[Path], tables: Tables) -> None:
    """Add each row as an edge between two concepts."""
    for path in paths:
        lines, kept = read_lines(path), tables.tally.kept
        head = list(itertools.islice(lines, HEADER_WITHIN))
        header = find_header(head, lambda names: all(set(names) & set(column) for column in COLUMNS))
        if header is None:
            raise InputError(f"{path} has no header: put start,relation,end above the facts, and weight if you like")
        columns = [next(name for name in column if name in header.names) for column in COLUMNS]
        if twice := [name for name in [*columns, "weight"] if header.names.count(name) > 1]:
            raise InputError(f"{path} has two columns called {twice[0]}: rename one")
        for line, row in read_rows(path, itertools.chain(head, lines), header):
            try:
                _add(row, columns, header.separator, tables)
            except InputError as error:
                tables.tally.reject(path, line, "not a fact", str(error))
        if tables.tally.kept == kept:
            faults = "".join(f" ({fault})" for fault in tables.tally.faults[-1:])
            raise InputError(f"{path} holds no fact{faults}: give rows of start, relation and end")


def _add(row: Mapping[str, object] | str, columns: list[str], separator: str, tables: Tables) -> None:
    if isinstance(row, str):
        raise InputError(row)
    start, relation, end = (re.sub(f"^'(?={FORMULA})", "", str(row.get(name, ""))) for name in columns)
    first, verb, second = check_term(start), check_relation(relation), check_term(end)
    weight = _weight(unicodedata.normalize("NFKC", str(row.get("weight", ""))).strip() or "1", separator)
    tables.add_edge(Edge(tables.add_node(first), verb, tables.add_node(second), weight))
    tables.tally.kept += 1


def _weight(text: str, separator: str) -> float:
    marks = "[,.]" if separator == ";" else ","  # sheets with semicolons come from where a point marks thousands
    if re.fullmatch(rf"[1-9]\d{{0,2}}{marks}\d{{3}}", text):
        raise InputError(
            f"the weight {text} may be in thousands or a fraction: write it with no mark, or with fewer decimals"
        )
    try:
        return check_weight(float(re.sub(r" (?=\d{3})", "", text).replace(",", ".")))
    except ValueError:
        raise InputError(f"the weight {text[:40]!r} is not a number: write one, or leave it empty") from None
