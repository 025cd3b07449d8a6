"""A batch, from its input file to its output, or from wherever an earlier run of it stopped."""

import sys
import tempfile
import time
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tqdm import tqdm

from kg_loader.errors import InputError, TalegraphError

from ..extras import require
from ..pipeline import Pipeline
from ..provenance import story_settings
from ..request import check_seed
from .inputs import Row
from .ledger import ledger_path, open_ledger
from .outputs import Csv, JsonLines, Output
from .records import FORMAT, Record, tell_records
from .spool import Spool

SUFFIXES = (".jsonl", ".csv", ".parquet")
Rows = Iterator[tuple[int, Row]]


@dataclass(frozen=True)
class BatchReport:
    """`rows` and `errors` are the whole output's. `new` rows were told in this run, in `seconds`."""

    output: Path
    rows: int
    errors: int
    new: int
    seconds: float
    seed: int

    def __str__(self) -> str:
        rate = f"in {tqdm.format_interval(self.seconds)}, {3600 * self.new / self.seconds:,.0f} an hour"
        return (
            f"{self.output}: {self.rows - self.errors:,} stories and {self.errors:,} errors, with seed {self.seed}. "
            + (f"This run wrote {self.new:,} rows {rate}." if self.new else "It was already finished.")
        )

    def to_dict(self) -> dict[str, Any]:
        return {**vars(self), "output": str(self.output), "seconds": round(self.seconds, 1)}


def run_batch(
    pipeline: Pipeline, source: Path, path: Path, seed: int | None, overwrite: bool, ray: str | None
) -> BatchReport:
    """Write a record for each row that the output lacks. `ray` is a cluster's address, or "local"."""
    start, kind = time.monotonic(), _check_output(source, path, overwrite)
    if seed is not None:
        check_seed(seed)
    with tempfile.TemporaryDirectory(prefix="talegraph-") as scratch:
        spool = Spool(source, Path(scratch))
        about = {"format": FORMAT, "input": spool.digest, **story_settings(pipeline)}
        about |= {} if seed is None else {"seed": seed}
        try:
            with open_ledger(path.resolve()) as ledger, pipeline.pinned():
                output = kind(path.resolve(), spool, ledger)
                if earlier := _carry_on(output, about, overwrite):
                    about, had = earlier, output.written + sum(each["row"] > output.written for each in ledger.held())
                    rows: Rows = ((number, row) for number, row in spool if not output.has(number))
                else:
                    about, had, rows = about | {"seed": check_seed(seed)}, 0, iter(spool)
                    output = kind(path.resolve(), spool, ledger)
                if had < spool.count:
                    _fill(output, _records(pipeline, rows, about["seed"], ray), had, None if earlier else about)
                output.finish()
        except OSError as error:
            cure = "the finished rows are kept, and the same command carries on"
            raise TalegraphError(f"{path} cannot be written ({error.strerror or error}): {cure}") from error
    return BatchReport(path, output.written, output.failed, spool.count - had, time.monotonic() - start, about["seed"])


def _check_output(source: Path, path: Path, overwrite: bool) -> type[Output]:
    if (suffix := path.suffix.lower()) not in SUFFIXES:
        raise InputError(f"{path} is of no known format: end its name with one of {', '.join(SUFFIXES)}")
    if (path.exists() and not path.is_file()) or not path.resolve().parent.is_dir():
        raise InputError(f"{path} cannot be written: give a file in a folder that exists")
    if path.exists() and source.exists() and path.samefile(source):
        raise InputError(f"{path} is the input: give another output")
    if not overwrite and _has_content(path) and not ledger_path(path.resolve()).exists():
        raise InputError(f"{path} exists: choose another name, or add --overwrite")
    if suffix == ".parquet":
        from .parquet import Parquet

        return Parquet
    return Csv if suffix == ".csv" else JsonLines


def _has_content(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


def _carry_on(output: Output, about: dict[str, Any], overwrite: bool) -> dict[str, Any] | None:
    """Open the output and return its run, or None if it is to begin anew.

    An unfinished run of the same kind goes on even under `overwrite`, so that the same command always carries on.
    """
    earlier = output.ledger.about() or {}
    differing = [name for name, value in about.items() if earlier.get(name) != value]
    try:
        if not differing:
            output.open()
            return None if overwrite and output.written == output.spool.count else earlier
        if _has_content(output.path) or next(output.ledger.held(), None):
            cause = f"was begun with another {' and '.join(differing)}" if earlier else "exists"
            raise InputError(f"{output.path} {cause}: give another output, or add --overwrite")
    except InputError:
        if not overwrite:
            raise
    return None


def _fill(output: Output, records: Generator[Record], had: int, new_run: dict[str, Any] | None) -> None:
    """Add the missing rows. A new run discards nothing until it has a record to show."""
    count, interval = output.spool.count, 0.5 if sys.stderr.isatty() else 10  # a log needs fewer updates
    if had:
        print(f"Carrying on: {had:,} of {count:,} rows are done", file=sys.stderr)
    with (
        closing(records),
        tqdm(total=count, initial=had, unit="row", smoothing=0, mininterval=interval, miniters=1, delay=1) as bar,
    ):
        for record in records:
            if new_run:
                output.path.unlink(missing_ok=True)
                output.ledger.begin(new_run)
                output.open()
                new_run = None
            if not output.has(record["row"]):  # a worker that died may have sent it already
                output.add(record)
                had += 1
                bar.update()
    if had < count:
        raise TalegraphError(f"the cluster lost {count - had:,} rows: run the same command again")


def _records(pipeline: Pipeline, rows: Rows, seed: int, ray: str | None) -> Generator[Record]:
    if ray:
        require("ray")
        from .cluster import tell_on_cluster

        yield from tell_on_cluster(pipeline, rows, seed, ray)
    else:
        yield from tell_records(pipeline, rows, seed)
