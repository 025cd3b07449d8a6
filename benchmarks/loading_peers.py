"""The rates of other loaders on the first rows of a dump."""

import contextlib
import io
import itertools
import tempfile
import time
from pathlib import Path

import rdflib
from conceptnet_lite.db import load_dump_to_db

from kg_loader.reading import read_lines

SLICE = 500_000  # rows. The peers get them unpacked


def peer_rates(source: str, dump: Path) -> dict[str, float]:
    """Return each peer's rows a second."""
    with tempfile.TemporaryDirectory() as scratch:
        rows = Path(scratch) / "slice"
        rows.write_text("".join(itertools.islice(read_lines(dump), SLICE)), encoding="utf-8")
        loaders = {
            "conceptnet": {
                "conceptnet-lite": lambda: load_dump_to_db(rows, rows.with_name("db"), SLICE, delete_dump=False)
            },
            "dbpedia": {
                "rdflib as Turtle": lambda: rdflib.Graph().parse(rows, format="turtle"),
                "rdflib as N-Triples": lambda: rdflib.Graph().parse(rows, format="nt"),
            },
        }
        rates = {}
        for name, load in loaders[source].items():
            with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
                start = time.perf_counter()
                load()
                rates[name] = SLICE / (time.perf_counter() - start)
        return rates
