import pytest

from benchmarks.keyword_sets import from_commongen, from_stories
from kg_loader.conceptnet import read_conceptnet
from kg_loader.library import Library


@pytest.mark.parametrize("name", ["official-excerpt", "official-testdata"])
def test_the_official_format_loads_with_no_faulty_row(data, home, name):
    report = Library(home).load("conceptnet", read_conceptnet, [data / f"conceptnet/{name}.csv.gz"])
    assert report.tally.kept > 0
    assert report.tally.skipped["another language"] > 0
    assert report.tally.faults == []


def test_a_cat_to_nap_edge_reaches_the_plan_of_the_papers_example(real_teller):
    plans = [real_teller.plan("love cat beer nap", seed=seed) for seed in range(10)]
    assert sum(any(edge.start == "cat" and edge.end.endswith("nap") for edge in plan.edges) for plan in plans) >= 9


def test_nine_keywords_in_ten_have_an_edge(real_teller, data, parser):
    sets = [
        row["keywords"] for row in from_stories(data / "stories/rocstories-dev.csv.gz", 0, [])[:50]
    ] + from_commongen(data / "keywords/commongen-lite.jsonl")[:25]
    unsupported = [
        note for keywords in sets for note in real_teller.plan(keywords, seed=1).notes if "no graph support" in note
    ]
    assert len(unsupported) <= 0.1 * sum(map(len, sets))
