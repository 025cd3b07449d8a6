"""Loads, fills Neo4j, plans and curates at the size of the real dumps, and prints one JSON object a stage.

python -m benchmarks.scale FOLDER [--scale 0.1] [--wordnet PATH] [--stages load,fill,plan,check,curate,bolt]

The folder keeps the generated dumps and the home, so that a stage can be run again.
"""

import argparse
import json
import os
import random
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from kg_loader.conceptnet import read_conceptnet
from kg_loader.server.bulk import IMPORT, write_files
from kg_loader.server.connection import Connection
from kg_loader.server.local import LocalServer
from talegraph import Storyteller
from talegraph.sources import open_library

from .commands import TALEGRAPH
from .dumps import common_words, make_dumps
from .loading_peers import peer_rates
from .reference import Reference

PORTS = 27687, 27474
SETS = 300  # in a round
HUBS = ["person", "go", "get", "make", "day", "time", "friend", "Paris", "United States", "Marie Curie"]
NODES = ["c:person", "c:go", "c:cat", "c:paris", "d:Paris", "d:Marie_Curie", "d:United_States", "o:River", "c:no such"]

_Figures = Iterator[dict[str, Any]]


def timed(*arguments: object) -> tuple[float, float, Any]:
    """Run a command, and return its seconds, its peak gigabytes and its JSON."""
    start = time.perf_counter()
    with subprocess.Popen([TALEGRAPH, *map(str, arguments), "--json"], stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"talegraph {arguments} failed")
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e9, json.loads(output)


class Bench:
    """Each public method is a stage."""

    def __init__(self, folder: Path, scale: float, wordnet: Path | None) -> None:
        self.home, self._wordnet = folder / "home", wordnet
        self._dumps = make_dumps(folder, scale)
        self.server = LocalServer(self.home)
        os.environ["TALEGRAPH_HOME"] = str(self.home)
        os.environ.pop("NEO4J_URI", None)

    def load(self) -> _Figures:
        self.server.down()
        shutil.rmtree(self.home, ignore_errors=True)
        if self._wordnet:
            timed("load", "wordnet", self._wordnet)
        for source, paths in self._dumps.items():
            seconds, memory, report = timed("load", source, *paths)
            rate = report["read"] / seconds
            ratios = {f"times {peer}": rate / theirs for peer, theirs in peer_rates(source, paths[0]).items()}
            sizes = {name: report[name] for name in ("read", "nodes", "edges")}
            yield {"source": source, **sizes, "seconds": seconds, "GB": memory, "rows a second": rate, **ratios}

    def fill(self) -> _Figures:
        self.server.down()
        shutil.rmtree(self.server.folder.path, ignore_errors=True)
        address = self.server.up(*PORTS)
        with tempfile.TemporaryDirectory(dir=self.home) as scratch:
            options = write_files(open_library(self.home).sources(), Path(scratch))
            start = time.perf_counter()
            self.server.admin(Path(scratch), [*IMPORT.split(), *options])
            bare = time.perf_counter() - start
        seconds, memory, _ = timed("neo4j", "sync")
        yield {"bare import": bare, "sync": seconds, "times the bare import": seconds / bare, "GB": memory}
        with closing(Connection(address)) as connection:
            connection.ask("CALL db.awaitIndexes(900)", {})
        yield {"a sync with nothing to do": timed("neo4j", "sync")[0]}

    def plan(self) -> _Figures:
        """Every other set holds a hub. The second round of new sets meets a server whose code and pages are warm."""
        rng, words = random.Random(7), common_words().head(3000).to_list()
        sets = [rng.sample(HUBS, number % 2) + rng.sample(words, 4 - number % 2) for number in range(2 * SETS)]
        plans = {}
        for store in self._stores():
            with Storyteller(allow_explicit=True) as teller:
                teller.plan("start", seed=1)  # opens the graph
                times, plans[store] = [], []
                for keywords in sets:
                    start = time.perf_counter()
                    plans[store].append(teller.plan(keywords, seed=1))
                    times.append(1000 * (time.perf_counter() - start))
            for name, part in (("first", times[:SETS]), ("second", times[SETS:])):
                cuts, hubs = statistics.quantiles(part, n=20), statistics.quantiles(part[1::2], n=20)
                yield {"store": store, "round": name, "median ms": cuts[9], "p95": cuts[18], "p95 with a hub": hubs[18]}
            paths = [round(timed("paths", *ends)[0], 2) for ends in (("cat", "nap"), *[("person", "Paris")] * 2)]
            yield {"store": store, "plan": timed("plan", *sets[1])[0], "paths: words, hubs, hubs again": paths}
        yield {
            "plans": len(sets),
            "the same on both": sum(one == other for one, other in zip(*plans.values(), strict=True)),
        }

    def check(self) -> _Figures:
        library = open_library(self.home)
        reference = Reference(library.sources(), NODES)
        with closing(library.open()) as store:
            wrong = len(list(reference.disagreements(store)))
        sizes = [len(case[3]) for case in reference.cases()]
        yield {"queries": len(sizes), "edges": sum(sizes), "unlike plain Python": wrong}

    def curate(self) -> _Figures:
        """Two whole commands: the block, and the plan that no longer cites the edge."""
        for store in self._stores():
            command = "plan", "person", "cat", "beer", "nap", "--seed", 1
            edge = timed(*command)[2]["triples"][0]["edges"][0]
            blocking = timed("curate", "block", edge["start"], edge["relation"], edge["end"])[0]
            planning, _, plan = timed(*command)
            timed("curate", "undo")
            obeyed = all(edge not in triple["edges"] for triple in plan["triples"])
            yield {"store": store, "curate": blocking, "then plan": planning, "obeyed": obeyed}

    def bolt(self) -> _Figures:
        """Not among the default stages: ConceptNet's edges once more, as a second source, over Bolt."""
        library = open_library(self.home)
        edges = library.load("again", read_conceptnet, self._dumps["conceptnet"], index=False).source.edges
        self.server.up(*PORTS)
        seconds = timed("neo4j", "sync")[0]
        yield {"edges": edges, "sync": seconds, "edges a second": edges / seconds}

    def _stores(self) -> Iterator[str]:
        yield "embedded"
        os.environ["NEO4J_URI"] = self.server.up(*PORTS).uri
        yield "neo4j"
        del os.environ["NEO4J_URI"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--wordnet", type=Path)
    parser.add_argument("--stages", default="load,fill,plan,check,curate")
    arguments = parser.parse_args()
    bench = Bench(arguments.folder.absolute(), arguments.scale, arguments.wordnet)
    try:
        for stage in arguments.stages.split(","):
            for figures in getattr(bench, stage)():
                rounded = {
                    name: round(value, 2) if isinstance(value, float) else value for name, value in figures.items()
                }
                print(json.dumps({"stage": stage, **rounded}), flush=True)
    finally:
        bench.server.down()
