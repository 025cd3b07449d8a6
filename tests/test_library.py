import json
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import polars as pl
import pytest

from kg_loader.conceptnet import read_conceptnet
from kg_loader.desk import Desk
from kg_loader.library import Library
from talegraph import InputError, StoreError, Storyteller
from talegraph.planning.graph import Graph

from .conftest import TALEGRAPH, cited, run
from .dumps import STORIES, write_conceptnet, write_stories


def test_a_killed_load_leaves_the_earlier_graph_and_can_be_run_again(planner_with, home, tmp_path):
    teller = planner_with(("cat", "Desires", "nap"))
    before = teller.plan("cat nap", seed=1)
    large = write_conceptnet(tmp_path / "large.csv", [(f"a{number}", "IsA", f"b{number}") for number in range(60_000)])
    with subprocess.Popen([TALEGRAPH, "load", "conceptnet", large], stderr=subprocess.DEVNULL) as loading:
        while not list(home.glob("cache/building-*")):  # its tables are written, and its store is not
            assert loading.poll() is None
            time.sleep(0.005)
        loading.kill()
    with Storyteller(home) as other:
        assert other.plan("cat nap", seed=1) == teller.plan("cat nap", seed=1) == before
    report = json.loads(run("load", "conceptnet", large, "--json").stdout)
    assert (report["kept"], report["edges"], report["nodes"]) == (60_000, 60_000, 120_000)
    assert (len(list(home.glob("sources/*"))), len(list(home.glob("cache/*")))) == (1, 2)  # with the starter graph's


def test_a_load_by_another_process_is_used_from_the_next_plan(planner_with, tmp_path):
    teller = planner_with(("cat", "Desires", "nap"))
    assert ("cat", "Desires", "nap", "conceptnet") in cited(teller.plan("cat nap"))
    run("load", "conceptnet", write_conceptnet(tmp_path / "new.csv", [("owl", "Desires", "pizza")]))
    assert ("owl", "Desires", "pizza", "conceptnet") in cited(teller.plan("owl pizza"))
    assert ("cat", "Desires", "nap", "conceptnet") not in cited(teller.plan("cat nap"))


def test_loads_at_the_same_time_lose_nothing(home, tmp_path):
    def load(name):
        Library(home).load(name, read_conceptnet, [write_conceptnet(tmp_path / name, [(name, "IsA", "pet")])])

    with ThreadPoolExecutor() as pool:
        list(pool.map(load, ["cat", "dog", "owl"]))
    assert {link.start for link in Graph(Desk(Library(home)).view).neighbours("pet", [], ["IsA"])} == {
        "cat",
        "dog",
        "owl",
    }


def test_the_store_is_only_a_cache_and_the_home_can_be_moved(planner_with, home, tmp_path):
    before = planner_with(("cat", "Desires", "nap")).plan("cat nap", seed=1)
    moved = shutil.copytree(home, tmp_path / "it's a [new] home*", ignore=shutil.ignore_patterns("cache"))
    with Storyteller(moved) as teller:
        assert teller.plan("cat nap", seed=1) == before


def test_a_home_of_format_1_opens_whole_and_can_be_loaded_into(home, tmp_path):
    folder = home / "sources/conceptnet-0123456789ab"
    folder.mkdir(parents=True)
    texts = dict.fromkeys(["id", "name", "label", "kind", "subject", "verb", "object"], pl.String)
    nodes = [(f"c:{word}", word, "Concept", *[None] * 5) for word in ("cat", "nap")]
    pl.DataFrame(nodes, texts | {"position": pl.Float64}, orient="row").write_parquet(folder / "nodes.parquet")
    columns = dict.fromkeys(["id", "start", "relation", "end"], pl.String) | {"weight": pl.Float64}
    columns |= dict.fromkeys(["start_pos", "start_sense", "end_pos", "end_sense"], pl.String)
    edge = ("0fbda5d4f42ce5031a0f", "c:cat", "Desires", "c:nap", 2.5, "n", None, None, None)
    pl.DataFrame([edge], columns, orient="row").write_parquet(folder / "edges.parquet")
    record = {"name": "conceptnet", "digest": "0", "files": ["a.csv"], "nodes": 2, "edges": 1, "read": 1, "kept": 1}
    (folder / "source.json").write_text(json.dumps({"format": 1, **record, "skipped": {}}))
    (home / "catalog.json").write_text(json.dumps({"format": 1, "sources": [folder.name]}))
    (tmp_path / "own.csv").write_text("start,relation,end\nowl,Desires,pizza\n")
    with Storyteller(home) as teller:
        teller.load("edges", tmp_path / "own.csv", name="own")
        assert ("cat", "Desires", "nap", 2.5, "conceptnet", edge[0]) in [
            each[:6] for each in teller.plan("cat nap").edges
        ]
        assert teller.export(tmp_path / "old.nt", sources=["conceptnet"]) == 1


def test_a_home_of_a_later_format_is_left_alone(home, tmp_path):
    home.mkdir()
    (home / "catalog.json").write_text('{"format": 3}')
    with pytest.raises(StoreError, match="upgrade Talegraph"):
        Storyteller(home).load("conceptnet", write_conceptnet(tmp_path / "a.csv", [("cat", "IsA", "pet")]))
    assert (home / "catalog.json").read_text() == '{"format": 3}'


def test_own_stories_join_the_starter_graph(parsing_home, tmp_path):
    with Storyteller(parsing_home) as teller:
        assert teller.load("stories", write_stories(tmp_path / "mine.jsonl")).source.kept == len(STORIES)
        edges = cited(teller.plan("zither beer", seed=1))
        assert {source for _, _, end, source in edges if end == "zither"} == {"own-stories"}
        assert {source for _, _, end, source in edges if end == "beer"} == {"stories"}
        graph = Graph(teller._desk.view)
        links = graph.neighbours("zither", [], ["HasObject"])
        assert {link.start for link in links} == {"someone buy zither", "someone tune zither"}
        # Even at a word with more events than the planner looks at.
        assert any("own-stories" in teller.plan("dog glove", seed=seed).explain() for seed in range(5))
        assert "dog have glove" in [link.start for link in graph.neighbours("dog", [], ["HasSubject"])]
        with pytest.raises(InputError, match="2 or more"):
            teller.load("stories", tmp_path / "mine.jsonl", min_stories=2)
