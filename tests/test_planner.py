import itertools
import math
from typing import get_args

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from talegraph import InputError, Storyteller
from talegraph.data import STARTER_GRAPH, word_list
from talegraph.triple import Step
from talegraph.words.mentions import mentions

from .dumps import write_wordnet

COMMON = [
    "dog",
    "rain",
    "guitar",
    "doctor",
    "bake",
    "lose",
    "beach",
    "angry",
    "train",
    "letter",
    "garden",
    "win",
    "cold",
]


def plans(teller, keywords, seeds=6):
    return [teller.plan(keywords, seed=seed) for seed in range(seeds)]


def said(teller, keywords):
    return {str(triple) for plan in plans(teller, keywords) for triple in plan.triples}


def proposed(teller, keywords):
    """All that the graph offers for any step, however weak."""
    planner = teller.pipeline.planner(keywords, 1)
    options = [option for step in get_args(Step) for option in planner.options(step, -math.inf)]
    return {str(triple) for option in options for triple in planner.triples([option.fact])}


def relations(teller, keywords):
    return {edge.relation for plan in plans(teller, keywords) for triple in plan.triples for edge in triple.edges}


@pytest.fixture(scope="module")
def starter_edges():
    names = dict(pl.read_parquet(STARTER_GRAPH / "nodes.parquet").select("id", "name").rows())
    rows = pl.read_parquet(STARTER_GRAPH / "edges.parquet").select("start", "relation", "end", "weight").rows()
    return {
        (start, relation, end): (names[start], relation, names[end], weight) for start, relation, end, weight in rows
    }


@settings(max_examples=20)
@given(st.lists(st.sampled_from(COMMON), min_size=1, max_size=6, unique=True), st.integers(0, 1000))
def test_a_keyword_is_planned_or_said_to_be_left_out_and_every_triple_cites_real_edges(
    teller, starter_edges, keywords, seed
):
    plan = teller.plan(keywords, seed=seed)
    for keyword in keywords:
        assert any(mentions(str(triple), keyword) for triple in plan.triples) or f'"{keyword}"' in " ".join(plan.notes)
    steps = [triple.step for triple in plan.triples if triple.step != "setting"]
    assert steps == [step for step in ("goal", "obstacle", "outcome") if step in steps]
    edited = teller.plan(keywords, seed=seed, triples=plan.triples, exact=True)
    assert [(str(each), bool(each.edges)) for each in edited.triples] == [(str(each), True) for each in plan.triples]
    for triple in plan.triples:
        assert triple.edges
        assert triple.subject != "someone"
        assert all(starter_edges[edge.start_id, edge.relation, edge.end_id] == edge[:4] for edge in triple.edges)
    assert teller.plan(keywords[::-1], seed=seed).triples == plan.triples


def test_the_starter_graph_holds_only_what_two_stories_attest(starter_edges):
    assert min(weight for *_, weight in starter_edges.values()) == 2


def test_other_seeds_give_other_plans(teller):
    verbs = {
        tuple((each.verb, each.object) for each in plan.triples) for plan in plans(teller, "dog rain guitar doctor")
    }
    assert len(verbs) >= 4


@pytest.mark.parametrize("typed", [["birds", "sang"], ["Birds,", "SANG"], ["bird;sing"]])
def test_inflection_case_and_separators_change_no_edge(teller, typed):
    assert teller.plan(typed, seed=3).triples == teller.plan(["bird", "sing"], seed=3).triples != ()


def test_a_name_becomes_the_character_and_phrases_stay_whole(teller):
    plan = teller.plan(["ice cream", "New York", "café", "Tina"], seed=1)
    assert "ice cream" in {triple.object for triple in plan.triples}
    assert {triple.subject for triple in plan.triples} & word_list("beings", "cast") == {"Tina"}


def test_triples_come_in_story_order(teller):
    for plan in plans(teller, ["harvest", "plant", "seed"]):
        text = "; ".join(map(str, plan.triples))
        assert "want to plant" in text.partition(";")[0]
        assert plan.triples[-1].step == "outcome"


def test_enrichment_fits_the_other_keywords(teller):
    def played(other):
        return {
            triple.object for plan in plans(teller, ["play", other]) for triple in plan.triples if "play" in triple.verb
        }

    assert "guitar" in played("melody") - played("touchdown")
    assert "football" in played("touchdown") - played("melody")


def test_a_plan_is_a_plot_and_says_what_it_leaves_out(teller):
    plan = teller.plan("cake oven bake violin", seed=1)
    assert [triple.step for triple in plan.triples] == ["goal", "obstacle", "outcome"]
    assert '"violin"' in " ".join(plan.notes)


def test_a_pinned_triple_keeps_its_edges_and_its_place(teller):
    *_, outcome = teller.plan("cake oven bake", seed=1).triples
    *before, last = teller.plan("cake oven bake", seed=2, triples=[outcome]).triples
    assert (str(last), last.edges, last.origin) == (str(outcome), outcome.edges, "user")
    assert before[0].step == "goal"


def test_the_users_triples_keep_their_words_and_order(teller):
    plan = teller.plan("dragon beer", seed=1, triples=["Ada,defeat,dragon", "Ada,wake up"])
    own = [triple for triple in plan.triples if triple.origin == "user"]
    assert [(str(triple), triple.edges) for triple in own] == [("Ada defeat dragon", ()), ("Ada wake up", ())]
    assert [triple.subject for triple in plan.triples if triple.object == "beer"] == ["Ada"]


def test_one_hop_is_phrased_plainly_and_beats_a_definition(planner_with, tmp_path):
    teller = planner_with(
        ("cat", "Desires", "nap", 2.8),
        ("cat", "IsA", "animal", 2.0),
        ("/c/en/cat/n", "IsA", "cat"),
        ("cat", "CapableOf", "hunt animal"),
    )
    teller.load("wordnet", write_wordnet(tmp_path / "dict"))
    found = [triple for plan in plans(teller, "love cat beer nap") for triple in plan.triples]
    assert {(str(each), each.origin) for each in found if each.edges[0].relation == "Desires"} == {
        ("cat want nap", "match")
    }
    assert "cat hunt animal" in proposed(teller, "cat animal")
    assert not {"cat be animal", "cat be cat"} & (said(teller, "cat animal") | said(teller, "cat"))


def test_two_hops_join_keywords_through_a_concept(planner_with):
    teller = planner_with(("quokka", "AtLocation", "cave"), ("geode", "AtLocation", "cave"))
    plan = teller.plan("quokka geode", seed=1)
    assert {(str(triple), triple.origin) for triple in plan.triples} == {
        ("quokka be in cave", "match"),
        ("geode be in cave", "match"),
    }


def test_only_what_can_act_does(planner_with, tmp_path):
    teller = planner_with(
        ("axolotl", "CapableOf", "eat worm"), ("kvass", "CapableOf", "eat worm"), ("kvass", "Desires", "worm")
    )
    teller.load("wordnet", write_wordnet(tmp_path / "dict"))
    assert "axolotl eat worm" in said(teller, "axolotl worm")
    assert not [triple for triple in said(teller, "kvass worm") if triple.startswith("kvass")]


def test_wordnet_lends_a_rare_word_the_events_of_its_kind_and_a_verb_its_frame(home, tmp_path):
    with Storyteller(home) as teller:
        teller.load("wordnet", write_wordnet(tmp_path / "dict"))
        triples = {
            triple.object or triple.verb: triple for triple in teller.plan("kvass perambulate Tbilisi", seed=1).triples
        }
    assert [edge.relation for edge in triples["kvass"].edges] == ["HasSense", "IsA", "HasSense", "HasObject"]
    assert [edge.relation for edge in triples["perambulate"].edges] == ["HasFrame"]
    assert triples["kvass"].subject != "Tbilisi"


def test_negative_edges_and_antonyms_link_nothing(planner_with):
    teller = planner_with(
        ("cat", "NotDesires", "bath", 9), ("cat", "Desires", "bath", 0.1), ("hot", "Antonym", "cold", 9)
    )
    assert "cat want bath" not in said(teller, "cat bath")
    assert not {"NotDesires", "Antonym"} & (relations(teller, "cat bath") | relations(teller, "hot cold"))


def test_a_typo_is_used_as_typed_with_a_suggestion_and_never_added(planner_with):
    teller = planner_with(("quokka", "AtLocation", "talbe", 9))
    assert teller.plan("talbe").keywords == ("talbe",)
    assert 'Did you mean "table"?' in " ".join(teller.plan("talbe").notes)
    assert not said(teller, "quokka")


@pytest.mark.parametrize("word", ["zorblat", 'x"}) DETACH DELETE n //', "<b>hi</b>", "=1+1", "{start.__class__}"])
def test_a_word_that_the_graph_lacks_gets_a_note_and_stays_text(teller, word):
    plan = teller.plan([word, "cat"], seed=1)
    assert plan.keywords == (word, "cat")
    assert plan.notes == (f'"{word}" has no graph support: the story uses it, but no fact stands behind it.',)
    assert any(mentions(str(triple), "cat") for triple in plan.triples)


FAMILY = [
    ("gardener", "DerivedFrom", "garden"),
    ("groundsman", "FormOf", "gardener"),
    ("owl", "Desires", "gardener", 9),
]


@pytest.mark.parametrize("edges", list(itertools.permutations(FAMILY))[::2])
def test_a_blocked_word_takes_its_children_with_it_in_any_row_order(planner_with, home, edges):
    teller = planner_with(*edges)
    assert any("garden" in triple for triple in proposed(teller, "owl plant tomato"))
    (home / "blocked-words.txt").write_text("\ufeffGarden\r\n")
    assert not any("garden" in triple for triple in proposed(teller, "owl plant tomato"))
    for word in ("gardens", "gardener", "groundsman"):
        with pytest.raises(InputError, match="blocked word"):
            teller.plan([word])


def test_the_built_in_list_is_on_by_default_and_spares_harmless_words(teller, shared_home):
    with pytest.raises(InputError, match="--allow-explicit"):
        teller.plan("porn")
    with pytest.raises(InputError, match="blocked word"):
        teller.plan("cat", triples=["Tom,watch,porn"])
    assert teller.plan("cocktail grape Essex spices gay Muslim naked").triples
    with Storyteller(shared_home, allow_explicit=True) as explicit:
        assert explicit.plan("porn").keywords == ("porn",)


def test_claims_about_a_group_of_people_are_unused(planner_with):
    teller = planner_with(
        ("woman", "CapableOf", "obey lawyer", 9),
        ("woman", "AtLocation", "kitchen", 9),
        ("woman", "HasProperty", "silly", 9),
    )
    for plan in plans(teller, "woman lawyer"):
        assert {edge.source for triple in plan.triples for edge in triple.edges} == {"stories"}
    assert not {"woman obey lawyer", "woman be in kitchen", "woman be silly"} & proposed(teller, "woman lawyer")


def test_a_negative_edge_holds_when_only_one_end_is_a_keyword(planner_with):
    assert "wolf want bath" in said(planner_with(("wolf", "Desires", "bath")), "wolf soap")
    assert "wolf want bath" not in said(
        planner_with(("wolf", "Desires", "bath"), ("wolf", "NotDesires", "bath")), "wolf soap"
    )


def test_nothing_suggestive_stands_beside_a_child_under_any_option(shared_home):
    with Storyteller(shared_home, allow_explicit=True) as explicit:
        with pytest.raises(InputError, match="blocked word beside"):
            explicit.plan("naked children")
        assert explicit.pipeline.planner("naked beach", 1).blocklist.find("A girl swam.")
        assert explicit.pipeline.planner("child beach", 1).blocklist.find("He was naked.")
        assert not any("ask out" in triple or "date" in triple for triple in said(explicit, "girl man"))


def test_a_blocked_word_is_neither_a_character_nor_part_of_a_cited_edge(home, tmp_path):
    with Storyteller(home) as teller:
        teller.load("wordnet", write_wordnet(tmp_path / "dict"))
        (triple, *_) = teller.plan("kvass", seed=1).triples
        (home / "blocked-words.txt").write_text(f"{triple.subject}\nbeer")
        assert not teller.plan("kvass", seed=1).triples
        assert triple.subject not in teller.plan("kvass guitar", seed=1).explain()


def test_an_inflected_triple_covers_its_keyword(teller):
    assert [str(triple) for triple in teller.plan("cats ran", triples=["Tina,ran after,cats"]).triples] == [
        "Tina ran after cats"
    ]
