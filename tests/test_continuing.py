"""Continuations from the real models and the shipped adapters."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from talegraph import InputError, Storyteller
from talegraph.decoding.jobs import run_jobs
from talegraph.realizing.telling import event_told
from talegraph.request import check_events
from talegraph.words.gist import gist
from talegraph.words.mentions import mentions
from talegraph.words.sentences import split_sentences

from .conftest import run

FIRST = "Tom went fishing at the lake."


def assert_whole(story, first):
    assert story.sentences[0] == first
    assert story.text.startswith(first)
    assert split_sentences(" ".join(story.sentences[1:])) == list(story.sentences[1:])
    assert (len(story.sentences), len(story.plot)) == (5, 4)
    assert len({gist(event) for event in (story.event, *story.plot)}) == 5


@pytest.mark.parametrize(("strategy", "anchors"), [("story", []), ("double", [1]), ("sentence", [0, 1, 2])])
def test_each_strategy_draws_its_schemas_and_the_plot_is_told(teller, strategy, anchors):
    story = teller.continue_story(FIRST, seed=1, strategy=strategy)
    assert_whole(story, FIRST)
    assert story.event == "go fishing at the lake"
    drawn_for = list(dict.fromkeys(piece.event for piece in story.schema))
    assert drawn_for == [story.event, *(story.plot[at] for at in anchors)]
    assert sum(map(event_told, story.plot, story.sentences[1:])) >= 3
    assert all(str(each) in story.explain() for each in (story.event, *story.plot, *story.edges))


def test_any_first_sentence_is_kept_as_typed_and_a_story_is_the_same_beside_others(teller):
    firsts = [
        "Where did the dog go?",
        '"Run!" shouted  Mr. Lee.',
        "a cold night in Málaga",
        'x"}) DETACH DELETE n // <b>hi</b> =1+1; Title: 3',
        "猫" * 500,
    ]
    stories = list(run_jobs(teller.pipeline.continuing(first, 2, "story") for first in firsts))
    for story, first in zip(stories, firsts, strict=True):
        assert_whole(story, first)
    assert stories[2].text.startswith("a cold night in Málaga. ")
    assert stories[2] == teller.continue_story(firsts[2], seed=2)
    assert stories[2].text != teller.continue_story(firsts[2], seed=3).text


@pytest.mark.parametrize("length", [3, 7])
def test_a_continuation_has_the_length_that_was_asked_for(teller, length):
    story = teller.continue_story(FIRST, seed=1, sentences=length, events={length: "sell the boat"})
    assert (len(story.sentences), len(story.plot)) == (length, length - 1)
    assert "boat" in story.sentences[-1]


def test_fixed_events_take_their_places_and_are_told(teller):
    story = teller.continue_story(
        FIRST, seed=1, events={2: "meet a qwzxv", 3: "not find 7 worms", 5: "sell the boat to Ada"}
    )
    assert_whole(story, FIRST)
    assert (story.plot[0], story.plot[3]) == ("meet a qwzxv", "sell the boat to Ada")
    assert mentions(story.sentences[1], "qwzxv")
    assert event_told("not find 7 worms", story.sentences[2]) == 1 > event_told("find 7 worms", story.sentences[2])
    assert all(mentions(story.sentences[4], word) for word in ("sell", "boat", "Ada"))


@given(st.permutations(["fall", "3=swim", "5: wake at 4:30", "7:15 train leaves"]))
def test_events_without_a_number_fill_the_free_places_in_order(events):
    loose = [event for event in events if event in {"fall", "7:15 train leaves"}]
    assert check_events(events) == {2: loose[0], 3: "swim", 4: loose[1], 5: "wake at 4:30"}


def test_a_blocked_word_is_refused_and_stays_out_of_schema_plot_and_story(teller, parsing_home):
    (parsing_home / "blocked-words.txt").parent.mkdir(exist_ok=True)
    (parsing_home / "blocked-words.txt").write_text("catch\n")
    assert any(mentions(piece.text, "catch") for piece in teller.continue_story(FIRST, seed=1).schema)
    with Storyteller() as strict:
        strict.pipeline.writer, strict.pipeline.plotting = teller.pipeline.writer, teller.pipeline.plotting
        story = strict.continue_story(FIRST, seed=1)
        with pytest.raises(InputError, match="blocked word"):
            strict.continue_story("Tom caught a fish.")
    assert not mentions(" . ".join([story.text, *story.plot, *(piece.text for piece in story.schema)]), "catch")


def test_the_command_fetches_its_parser_and_prints_the_same_story(teller, home):
    home.mkdir()
    (home / "compiled").symlink_to(teller.home / "compiled")
    result = run("continue", *FIRST.split(), "--seed", 4, "--event", "3=lose his hat", "--json", "--explain")
    printed, story = json.loads(result.stdout), teller.continue_story(FIRST, seed=4, events=["3=lose his hat"])
    assert printed == story.to_dict() | {"link": teller.link(story)}
    assert printed["schema"][0]["edges"][0].keys() >= {"start", "relation", "end", "weight", "source"}
