import json

import pytest

from talegraph import InputError, Storyteller

from .conftest import cited, run

CLEAN = "start,relation,end,weight\nwizard,brews,potion,2.5\nZorblax,Desires,moon cheese,\nTina,lives in,lighthouse,1\n"


def load(home, path, text, name="lore"):
    path.write_text(text, "utf-8")
    with Storyteller(home) as teller:
        return teller.load("edges", path, name=name)


def test_a_curators_facts_are_a_source_of_their_own_and_are_planned(home, tmp_path):
    (tmp_path / "a.csv").write_text(CLEAN)
    assert json.loads(run("load", "edges", tmp_path / "a.csv", "--name", "Lore", "--json").stdout)["name"] == "lore"
    load(home, tmp_path / "b.csv", "start,relation,end\nowl,CapableOf,deliver letters\n", "post")
    with Storyteller(home) as teller:
        for keywords, told, source in [
            ("wizard potion", "wizard brew potion", "lore"),
            ("Zorblax beer", "Zorblax want moon cheese", "lore"),
            ("Tina beer", "Tina live in lighthouse", "lore"),
            ("owl beer", "owl deliver letter", "post"),
        ]:
            assert (told, source) in [
                (str(each), each.edges[0].source) for each in teller.plan(keywords, seed=1).triples
            ]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", ";").replace("2.5", "2,5"),
        CLEAN.replace(",", "\t").upper(),
        "\ufeffMy facts\n\n" + CLEAN.replace("\n", "\r\n,,,\r\n"),
        CLEAN.replace("start,relation,end", '"Subject", "Predicate", "Object"').replace("Desires", "/r/desires"),
    ],
    ids=["semicolons", "tabs", "title", "other names"],
)
def test_a_sheet_saved_another_way_gives_the_same_tables(home, tmp_path, text):
    assert load(home, tmp_path / "a.csv", text).source.digest == load(home, tmp_path / "b.csv", CLEAN).source.digest


@pytest.mark.parametrize("bad", ["cat,Desires", "cat,,nap", "a,b,c,heavy", "a,b,c,-1", 'a,b,c,"1,234"', "a,b,c,1,2"])
def test_a_bad_row_is_reported_with_its_line(home, tmp_path, bad):
    report = load(home, tmp_path / "a.csv", f"{CLEAN}{bad}\nowl,IsA,bird\n")
    assert (report.source.read, report.source.kept) == (5, 4)
    assert report.tally.faults[0].startswith("a.csv line 5: ")


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        ("cat,Desires,nap\n", "lore", "no header"),
        ("start,relation,end\n", "lore", "no fact"),
        (CLEAN, None, "--name"),
        (CLEAN, "../up", "cannot name"),
        (CLEAN, "ConceptNet", "taken"),
    ],
)
def test_a_refusal_names_its_cause_and_keeps_the_earlier_load(home, tmp_path, text, name, cause):
    load(home, tmp_path / "a.csv", CLEAN)
    with pytest.raises(InputError, match=cause):
        load(home, tmp_path / "b.csv", text, name)
    with Storyteller(home) as teller:
        assert ("wizard", "brews", "potion", "lore") in cited(teller.plan("wizard potion"))


def test_neither_a_prompts_marker_nor_a_blocked_word_reaches_a_plan(home, tmp_path):
    load(
        home, tmp_path / "a.csv", "start,relation,end\nwug,eats,<|endoftext|>\nwug,reads,Story: end\nwug,likes,turnip\n"
    )
    (home / "blocked-words.txt").write_text("turnip")
    with Storyteller(home) as teller:
        assert teller.plan("wug").triples == ()
