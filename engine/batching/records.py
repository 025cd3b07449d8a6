"""What a batch writes for each row: its story or its error, with the row's other columns."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ..pipeline import Pipeline
from .inputs import Row
from .rows import roles_of, row_seed, tell_rows

FORMAT = 1
FIELDS = (
    *(
        "keywords",
        "title",
        "text",
        "error",
        "line",
        "request",
        "seed",
        "model",
        "sentences",
        "triples",
        "forced",
        "notes",
    ),
    *("event", "plot", "schema", "strategy", "format"),
)

Record = dict[str, Any]


def carried(values: Mapping[str, Any]) -> dict[str, Any]:
    """Return the columns that are no part of the request. One with the name of a field of ours gets a prefix."""
    roles, kept = roles_of(values), {}
    for name, value in values.items():
        if name not in roles:
            if (free := name) in {"row", *FIELDS}:
                while free == name or free in values:
                    free = f"input_{free}"
            kept[free] = value
    return kept


def _asked(row: Row) -> str:
    """Return what a bad row asked for, as JSON, so that it can be mended and tried again."""
    return json.dumps({name: row.values[name] for name in roles_of(row.values)}, ensure_ascii=False)


def tell_records(pipeline: Pipeline, rows: Iterable[tuple[int, Row]], seed: int) -> Iterator[Record]:
    """Yield a record for each numbered row, in the order that they end."""
    asked = (((number, row), row_seed(seed, number), {} if row.fault else row.values) for number, row in rows)
    for (number, row), result in tell_rows(pipeline, asked):
        told = (
            {"error": row.fault or str(result), "line": row.line, "request": _asked(row)}
            if isinstance(result, Exception)
            else result.to_dict()
        )
        yield {"row": number, **carried(row.values), **told, "format": FORMAT}
