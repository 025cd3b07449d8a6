import json
import random
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from talegraph import InputError, StoreError, Storyteller

from .conftest import cited, run
from .dumps import write_dbpedia

NAP = ("cat", "Desires", "nap")
SEEDS = range(8)


def times_cited(teller, keywords, edge):
    return sum(edge in {each[:3] for each in cited(teller.plan(keywords, seed=seed))} for seed in SEEDS)


def test_a_block_by_another_process_holds_from_the_next_plan_until_it_is_undone(planner_with):
    teller = planner_with(NAP)
    before = teller.plan("cat nap", seed=1)
    assert run("curate", "block", "Cat", "desires", "nap", "--note", "not all do").returncode == 0
    assert times_cited(teller, "cat nap", NAP) == 0
    assert "block cat -Desires-> nap  # not all do" in run("curate", "list").stdout
    assert run("curate", "undo").returncode == 0
    assert teller.plan("cat nap", seed=1) == before
    assert run("curate", "list").stdout == ""
    assert [json.loads(line)["action"] for line in run("curate", "list", "--all", "--json").stdout.splitlines()] == [
        "block",
        "undo",
    ]


def test_curation_survives_a_reload_and_a_rebuilt_store(planner_with, home):
    planner_with(NAP).curation.block(*NAP)
    planner_with(("/c/en/cat/n", "Desires", "nap", 9), NAP, ("owl", "IsA", "bird"))
    shutil.rmtree(home / "cache")
    with Storyteller(home) as teller:
        assert times_cited(teller, "cat nap", NAP) == 0


def test_blocking_one_role_of_an_event_blocks_the_event(planner_with):
    teller = planner_with(NAP)
    assert "love cat" in teller.plan("love cat", seed=1).explain()
    teller.curation.block("someone love cat", "HasObject", "cat")
    assert not any("someone love cat" in teller.plan("love cat", seed=seed).explain() for seed in SEEDS)


def test_a_wrong_fact_about_an_entity_is_mended_and_a_blocked_event_brought_back(planner_with, tmp_path):
    teller = planner_with(NAP)
    teller.load("dbpedia", write_dbpedia(tmp_path / "a.nt"))
    teller.curation.block("Marie Curie", "birthPlace", "Warsaw")
    teller.curation.add("Marie Curie", "birth place", "Krakow")
    told = {str(triple) for seed in SEEDS for triple in teller.plan(["Marie Curie"], seed=seed).triples}
    assert {fact for fact in told if "Krakow" in fact or "Warsaw" in fact} == {"Marie Curie be born in Krakow"}
    role = "someone love cat", "HasObject", "cat"
    teller.curation.block(*role)
    teller.curation.add(*role)
    assert times_cited(teller, "love cat", role)
    for edge, cause in [
        (("someone love cat", "HasObject", "dog"), "no such role"),
        (("d:Paris", "likes", "tea"), "id"),
    ]:
        with pytest.raises(InputError, match=cause):
            teller.curation.add(*edge)


def test_a_blocked_edge_is_no_step_of_a_longer_path(planner_with):
    teller = planner_with(("wug", "RelatedTo", "dax"), ("dax", "RelatedTo", "fep"))
    assert len(teller.paths("wug", "fep").paths) == 1
    teller.curation.block("dax", "RelatedTo", "fep")
    teller.curation.add("dax", "visits", "blicket")
    assert teller.paths("wug", "fep").paths == ()
    assert [path.names for path in teller.paths("wug", "blicket").paths] == [["wug", "dax", "blicket"]]


def test_an_added_edge_is_planned_with_the_source_curation(planner_with):
    teller = planner_with(NAP)
    teller.curation.add("dragon", "capable of", "hoard teapots")
    assert all(
        ("dragon", "CapableOf", "hoard teapots", "curation") in cited(teller.plan("dragon beer", seed=seed))
        for seed in SEEDS
    )
    teller.curation.add("cat", "NotDesires", "nap")
    assert times_cited(teller, "cat nap", NAP) == 0


def test_a_weight_moves_an_edge_in_and_out_of_plans_even_from_beyond_the_bound(planner_with):
    weak = ("cat", "Desires", "pizza")
    teller = planner_with((*weak, 0.5), *(("cat", "Desires", f"thing{number}", 2) for number in range(200)))
    assert times_cited(teller, "cat beer", weak) == 0
    teller.curation.weight(*weak, 100)
    assert times_cited(teller, "cat beer", weak) == len(SEEDS)
    assert 100 in [edge.weight for edge in teller.plan("cat beer", seed=1).edges]
    teller.curation.weight(*weak, 0.01)
    assert times_cited(teller, "cat pizza", weak) == 0


def test_the_later_of_a_block_and_an_addition_wins(planner_with):
    teller = planner_with(NAP)
    teller.curation.block(*NAP)
    added = teller.curation.add(*NAP)
    assert times_cited(teller, "cat nap", NAP) == len(SEEDS)
    assert teller.curation.undo(added.id[:8]) == added
    assert times_cited(teller, "cat nap", NAP) == 0


def test_curators_at_the_same_time_lose_nothing(home):
    with ThreadPoolExecutor(8) as pool:
        done = list(pool.map(lambda number: run("curate", "add", "cat", "Desires", f"toy{number}"), range(16)))
    assert [each.returncode for each in done] == [0] * 16
    assert {entry.end_name for entry in Storyteller(home).curation.entries()} == {
        f"toy{number}" for number in range(16)
    }


def test_logs_imported_in_any_order_and_twice_agree(tmp_path):
    rng, curators = random.Random(0), [Storyteller(tmp_path / name).curation for name in "abc"]
    for _ in range(30):
        curator = rng.choice(curators)
        curator.undo() if curator.entries() and rng.random() < 0.3 else curator.add("cat", "likes", rng.choice("xyz"))
    files = [tmp_path / f"{number}.jsonl" for number in range(3)]
    for curator, file in zip(curators, files, strict=True):
        curator.export(file)
    for curator in curators:
        curator.merge(*rng.sample(files * 2, 6))
        assert curator.merge(*files) == []
    assert len({curator.text() for curator in curators}) == 1
    assert len(curators[0].entries(undone=True)) == 30


def test_an_entry_from_a_clock_that_is_ahead_can_still_be_overruled(planner_with, tmp_path):
    teller = planner_with(NAP)
    entry = teller.curation.block(*NAP).record() | {"id": "ahead", "time": "2999-01-01T00:00:00Z"}
    (tmp_path / "ahead.jsonl").write_text(json.dumps(entry))
    assert run("curate", "import", tmp_path / "ahead.jsonl").returncode == 0
    teller.curation.add(*NAP)
    assert times_cited(teller, "cat nap", NAP) == len(SEEDS)


def test_a_broken_import_takes_nothing_in(home, tmp_path):
    other = Storyteller(tmp_path / "other").curation
    other.add(*NAP)
    (tmp_path / "a.jsonl").write_text(other.text() + '{"format": 1, "action": "drop"}\n')
    with pytest.raises(InputError, match="line 2"):
        Storyteller(home).curation.merge(tmp_path / "a.jsonl")
    assert Storyteller(home).curation.entries() == []


def test_a_half_written_line_is_dropped_but_a_damaged_or_later_log_is_an_error(home):
    curator, log = Storyteller(home).curation, home / "curation.jsonl"
    curator.add(*NAP)
    whole = log.read_text()
    for content in (whole + whole[:50], whole.rstrip()):
        log.write_text(content)
        curator.add("owl", "IsA", "bird")
        assert [entry.start_name for entry in curator.entries()] == ["cat", "owl"]
    for content, cause in ((f"oops\n{whole}", "line 1"), (whole.replace('"format": 1', '"format": 2'), "upgrade")):
        log.write_text(content)
        with pytest.raises(StoreError, match=cause):
            curator.add("owl", "IsA", "bird")
        assert log.read_text() == content


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["block", "nap", "Desires", "cat"], "did you mean cat -Desires-> nap"),
        (["block", 'x"}) DETACH DELETE n //', "IsA", "b"], "no edge"),
        (["weight", *NAP, "0"], "above 0"),
        (["weight", *NAP, "nan"], "above 0"),
        (["add", "cat", "Desires", " "], "no letter"),
        (["add", "cat", "Desires", "x" * 10_000], "at most 200"),
        (["undo"], "nothing to undo"),
        (["undo", "abcd"], "no entries"),
        (["export", __file__], "--overwrite"),
    ],
)
def test_bad_input_is_refused_and_logs_nothing(planner_with, home, arguments, cause):
    planner_with(NAP)
    done = run("curate", *arguments)
    assert (done.returncode, done.stderr.count("talegraph: ")) == (2, 1)
    assert cause in done.stderr
    assert not (home / "curation.jsonl").exists()
