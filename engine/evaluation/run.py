"""An evaluation, from story files to a folder of scores."""

import json
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import filelock

from kg_loader.errors import InputError

from ..data import table
from ..pipeline import Pipeline
from ..request import check_seed
from .cases import Case, is_masked, join_files
from .report import FILES, Report
from .samples import Sample
from .scoring import score
from .sheet import write_sheet
from .systems import FORMAT, Systems

PAIRED = ("keywords", "no-graph")


def evaluate(
    pipeline: Pipeline,
    references: Path,
    output: Path,
    systems: Sequence[str],
    against: Sequence[Path],
    limit: int | None,
    seed: int,
    overwrite: bool,
    sheet: Sequence[Path] | None,
    pairs: Sequence[Sequence[Path]],
) -> Report:
    """Score the references, the other files and our systems, all on the stories that they have in common.

    With `sheet` or `pairs`, which name more files, also write a blind sheet. The chat model is in every one.
    """
    is_rated = sheet is not None or bool(pairs)
    systems = [*systems, *["chat"] * is_rated]
    if missing := [
        path
        for path in (*(sheet or ()), *(each for pair in pairs for each in pair))
        if not path.is_file() and path.parent != output
    ]:
        raise InputError(f"{missing[0]} is not a file: name a file of stories")
    seed, names = check_seed(seed), _check_systems(systems, pipeline)
    if limit is not None and limit < 1:
        raise InputError(f"the limit is {limit}: give 1 or more")
    _check_folder(output, overwrite)
    # In the order of their digests, a smaller limit takes a random part of what a larger one takes.
    cases = sorted(join_files(references, against), key=lambda case: case.id)[:limit]
    if names and is_masked(case.original for case in cases):
        raise InputError(
            f"{references} has masks such as [MALE]: give the stories with their names, and this --against"
        )
    if taken := cases[0].outputs.keys() & {*names, "references"}:
        raise InputError(f"a file would share the row {taken.pop()!r}: rename the file")
    output.mkdir(parents=True, exist_ok=True)
    try:
        with filelock.FileLock(output / ".lock", timeout=0):
            about = {"format": FORMAT, "references": references.name}
            if names:
                ours = Systems(pipeline, seed, output)
                whole = _with_ours(cases, names, ours, overwrite)
                cases, about = whole, about | {"settings": ours.settings, "left_out": len(cases) - len(whole)}
            rows = {
                name or "references": score(cases, name, pipeline.plotting.parser) for name in (*cases[0].outputs, None)
            }
            report = Report(len(cases), rows, about)
            report.save(output)
            if is_rated:
                planned = [[output / f"{name}.jsonl" for name in PAIRED]] if {*PAIRED} <= {*names} else []
                write_sheet(output, cases, sheet or (), [*planned, *pairs], seed)
            return report
    except filelock.Timeout as error:
        raise InputError(f"another run is writing to {output}: wait for it, or give another folder") from error


def _check_systems(systems: Sequence[str], pipeline: Pipeline) -> list[str]:
    """Return the names. "all" stands for each of our own whose sources are loaded."""
    known, loaded = table("systems"), pipeline.desk.view().store.digests.keys() if systems else ()
    missing = {name: sorted(set(system.get("sources", ())).difference(loaded)) for name, system in known.items()}
    for name in set(systems) - {"all"}:
        if name not in known:
            raise InputError(f"there is no system {name!r}: choose all, or some of {', '.join(known)}")
        if missing[name]:
            raise InputError(f"{name} needs a source that is not loaded: run `talegraph load {missing[name][0]}`")
    ours = {name for name, system in known.items() if not missing[name] and "baseline" not in system}
    return [name for name in known if name in systems or ("all" in systems and name in ours)]


def _check_folder(output: Path, overwrite: bool) -> None:
    """Refuse to replace files that are not an earlier report."""
    if output.exists() and not output.is_dir():
        raise InputError(f"{output} is a file: give a folder")
    with suppress(OSError, ValueError, AttributeError):
        if json.loads((output / "scores.json").read_bytes()).keys() >= {"format", "references", "systems"}:
            return
    if not overwrite and (taken := [name for name in FILES if (output / name).exists()]):
        raise InputError(f"{output / taken[0]} is not Talegraph's: give another folder, or add --overwrite")


def _with_ours(cases: list[Case], names: list[str], ours: Systems, overwrite: bool) -> list[Case]:
    """Return the cases that every system wrote a story for."""
    written = {name: {} if overwrite else ours.earlier(name) for name in names}
    for name in names:
        ours.complete(name, cases, written[name])
    whole, errors = [], []
    for case in cases:
        rows = {name: written[name][case.id] for name in names}
        if failed := [row["error"] for row in rows.values() if "error" in row]:
            errors.append(failed[0])
        else:
            outputs = {name: Sample.of(row["sentences"], row) for name, row in rows.items()}
            whole.append(Case(case.original, case.reference, case.masks, outputs | case.outputs))
    if not whole:
        raise InputError(f"no story could be written for these references: {errors[0]}")
    if errors:
        print(f"{len(errors)} stories are left out of every row, the first because {errors[0]}", file=sys.stderr)
    return whole
