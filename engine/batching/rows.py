"""A row of a batch, from what it asks for to the job that answers it."""

import ast
import hashlib
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, Literal

from kg_loader.errors import InputError, StoryError
from kg_loader.sheets import column_key

from ..decoding.jobs import Fault, Key, as_ended
from ..decoding.tree import Job
from ..pipeline import Pipeline
from ..story import Story

LONGEST_LIST = 5000  # characters
RowLike = str | Sequence[str] | Mapping[str, Any]
Role = Literal["keywords", "triples", "sentence", "seed", "subject", "verb", "object"]
NAMES: dict[Role, str] = {
    "keywords": r"keywords?(\d*|set|list)",
    "triples": r"triples?\d*",
    "sentence": r"(first|opening)?sentence|firstsentences|sentence1",
    "seed": "seed",
    "subject": "subject",
    "verb": "verb|predicate",
    "object": "object",
}


def roles_of(names: Iterable[str]) -> dict[str, Role]:
    """Return what each column that is part of a request holds. "subject" is one only beside "verb"."""
    roles = {
        name: role
        for name in names
        for role, pattern in NAMES.items()
        if re.fullmatch(pattern, column_key(name.partition("(")[0]))
    }
    parts = set() if {"subject", "verb"} <= set(roles.values()) else {"subject", "verb", "object"}
    return {name: role for name, role in roles.items() if role not in parts}


def row_seed(run_seed: int, number: int) -> int:
    """Return the seed of a run's row, counted from 1."""
    return int.from_bytes(hashlib.sha256(f"{run_seed} {number}".encode()).digest()[:4])


def request_of(row: RowLike) -> dict[str, Any]:
    """Return the row's "keywords" and "triples", or its "sentence", and any "seed" of its own."""
    if not isinstance(row, Mapping):
        return request_of({"keywords": row})
    given: dict[Role, list[Any]] = {role: [] for role in NAMES}
    for name, role in roles_of(map(str, row)).items():
        if _is_given(row[name]):
            given[role].append(_listed(row[name]) if role in {"keywords", "triples"} else row[name])
    if len(given["sentence"]) > 1 or len(given["seed"]) > 1:
        raise InputError("the row has two first sentences or seeds: keep one")
    request: dict[str, Any] = {"triples": [triple for cell in given["triples"] for triple in _triples(cell)]}
    if parts := given["subject"] + given["verb"] + given["object"]:
        request["triples"].append(parts if given["subject"] and given["verb"] else parts[:1])
    if len(cells := given["keywords"]) != 1 or not isinstance(cells[0], str):
        cells = [word for cell in cells for word in (cell if isinstance(cell, list | tuple) else [cell])]
        request["keywords"] = cells
    else:
        request["keywords"] = cells[0]
    if given["sentence"] and any(request.values()):
        raise InputError("the row has a first sentence beside keywords or triples: keep one or the other")
    if not given["sentence"] and not any(request.values()):
        raise InputError("the row has no keywords, triples or first sentence")
    asked = {"sentence": given["sentence"][0]} if given["sentence"] else request
    return asked | {"seed": _whole(*given["seed"])} if given["seed"] else asked


def tell_rows(pipeline: Pipeline, rows: Iterable[tuple[Key, int, RowLike]]) -> Iterator[tuple[Key, Story | Fault]]:
    """Yield the result of each row as it ends. A row comes with a key, and the seed for it unless it has its own."""

    def jobs() -> Iterator[tuple[Key, Job[Story]]]:
        for key, seed, row in rows:
            if isinstance(row, Mapping) and any(
                _is_given(row[n]) for n, r in roles_of(map(str, row)).items() if r == "sentence"
            ):
                pipeline.load_models(plots=True)  # here, since a fault in that is no one row's
            yield key, _job(pipeline, row, seed)

    yield from as_ended(jobs(), pipeline.at_once())


def _job(pipeline: Pipeline, row: RowLike, seed: int) -> Job[Story]:
    request = {"seed": seed, **request_of(row)}
    try:
        if "sentence" in request:
            return (yield from pipeline.continuing(**request))
        return (yield from pipeline.telling(**request))
    except (ArithmeticError, LookupError, TypeError, ValueError) as error:  # or every rerun would stop at this row
        raise StoryError(f"Talegraph failed on this row ({error!r}): please report it") from error


def _is_given(cell: Any) -> bool:
    """pandas has NaN for an empty cell."""
    return cell is not None and not (isinstance(cell, float) and math.isnan(cell)) and bool(str(cell).strip())


def _listed(cell: Any) -> Any:
    """Return the list that a cell spells out, as JSON or as Python prints one."""
    if isinstance(cell, str) and cell.lstrip().startswith("[") and len(cell) < LONGEST_LIST:
        with suppress(ValueError, SyntaxError, TypeError):
            return ast.literal_eval(cell.strip())
    return cell


def _triples(cell: Any) -> list[Any]:
    """Read "Tom,bake,cake; Tom,eat,cake", a list of triples, or one triple as a list or an object."""
    if isinstance(cell, str):
        parts = re.split(r"[;|\n]", cell) if "," in cell else [cell]
        return [part.strip(" ()") for part in parts if part.strip()]
    is_one = not isinstance(cell, list | tuple) or (cell and all(isinstance(p, str) and "," not in p for p in cell))
    return [
        [each.get(part, "") for part in ("subject", "verb", "object")] if isinstance(each, Mapping) else each
        for each in ([cell] if is_one else cell)
    ]


def _whole(seed: Any) -> Any:
    """A spreadsheet may save 7 as "7.0"."""
    found = re.fullmatch(r"\s*(\d{1,12})([.,]0{1,2})?\s*", str(seed))
    return int(found[1]) if found else str(seed)[:20]
