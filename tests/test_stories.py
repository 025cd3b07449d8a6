"""Stories from the real model and the shipped adapter."""

import re

import pytest

from talegraph import InputError, Storyteller
from talegraph.realizing.gpt2 import GPT2
from talegraph.words.keywords import understand
from talegraph.words.mentions import mentions
from talegraph.words.sentences import split_sentences

from .dumps import write_conceptnet

PAPER = ["love", "cat", "beer", "nap"]


def assert_whole(story, keywords, length=5):
    assert len(story.sentences) == length
    assert story.title
    forms = [keyword.form for keyword in understand(keywords)]
    assert [form for form in forms if not any(mentions(each, form) for each in story.sentences)] == []
    assert not re.search(r"<\|endoftext|Plan:|Plot:|Title:|\n", f"{story.title} {story.text}")


def test_each_seed_has_its_own_story_and_gives_it_again(teller):
    stories = [teller.tell(PAPER, seed=seed) for seed in range(1, 6)]
    assert len({story.text for story in stories}) == 5
    assert teller.tell(PAPER, seed=1) == stories[0]
    for story in stories:
        assert_whole(story, PAPER)
        assert split_sentences(story.text) == list(story.sentences)
        assert re.search(r"\bcats?\b", story.text)
    told = [(triple, story) for story in stories for triple in story.triples if triple.sentence is not None]
    assert len(told) >= 5
    for triple, story in told:
        assert mentions(story.sentences[triple.sentence], triple.object or triple.verb)
        assert story.sentences[triple.sentence] in story.explain()
        assert str(triple.edges[0]) in story.explain()


@pytest.mark.parametrize(
    "keywords",
    [
        ["Birds", "SANG"],
        ["ice cream", "New York", "café", "Tina"],
        ["talbe", "zorblat"],
        ["woman", "lawyer"],
        ["Mr. Smith", "3.5", "shout"],
        [
            "violin",
            "tax",
            "otter",
            "blizzard",
            "uncle",
            "paint",
            "jealous",
            "bridge",
            "soup",
            "ticket",
            "climb",
            "moon",
        ],
    ],
    ids=" ".join,
)
def test_every_keyword_is_used_in_exactly_five_sentences(teller, keywords):
    story = teller.tell(keywords, seed=1)
    assert_whole(story, keywords)
    assert split_sentences(story.text) == list(story.sentences)


@pytest.mark.parametrize("length", [3, 10])
def test_a_story_has_the_length_that_was_asked_for(teller, length):
    assert_whole(teller.tell(PAPER, seed=1, sentences=length), PAPER, length)


def test_a_story_comes_again_from_its_own_plan_and_keeps_chosen_sentences(teller):
    story = teller.tell(PAPER, seed=2)
    again = teller.tell(PAPER, seed=2, triples=story.triples, exact=True)
    assert (again.text, again.edges) == (story.text, story.edges)
    kept = {1: "The cat knocked over a beer.", 4: "Nobody spoke of it again."}
    other = teller.tell(PAPER, seed=3, keep=kept)
    assert_whole(other, PAPER)
    assert {index: other.sentences[index] for index in kept} == kept


def test_code_and_markup_stay_text(teller):
    keywords = ['x"}) DETACH DELETE n //', "<b>hi</b>", "=1+1"]
    story = teller.tell(keywords, seed=1)
    assert_whole(story, keywords)
    assert len(story.notes) == 3
    assert "<mark>&lt;b&gt;hi&lt;/b&gt;</mark>" in story._repr_html_()
    assert "<b>" not in story._repr_html_()


def test_keywords_too_long_for_the_model_are_refused(teller):
    with pytest.raises(InputError, match="shorten them to 300"):
        teller.tell([f"{number} {'длинное слово ' * 3}" for number in range(12)])


def test_a_long_phrase_is_not_piled_on_at_the_end(teller):
    story = teller.tell(["scared for their lives", "fire"], seed=1)
    assert_whole(story, ["scared for their lives", "fire"])
    assert any(mentions(each, "fire") or mentions(each, "scared for their lives") for each in story.sentences[:4])
    assert all(len(each.split()) >= 5 for each in story.sentences if mentions(each, "scared for their lives"))


def test_a_keyword_that_the_model_passes_over_is_forced_and_reported(teller, monkeypatch):
    monkeypatch.setattr(
        type(GPT2.prompt), "sentence_cue", lambda self, index, length, due: f"{index + 1}:"
    )  # it never sees them
    story = teller.tell(["qwzxv", "zyxgh"], seed=1)
    assert_whole(story, ["qwzxv", "zyxgh"])
    assert sorted(story.forced) == ["qwzxv", "zyxgh"]
    assert not ("qwzxv" in story.sentences[4] and "zyxgh" in story.sentences[4])


def test_a_blocked_word_and_its_children_stay_out_of_stories(teller, home, tmp_path):
    with Storyteller(home) as strict:
        strict.pipeline.writer = teller.pipeline.writer
        strict.load("conceptnet", write_conceptnet(tmp_path / "a.csv", [("puppy", "DerivedFrom", "dog")]))
        assert re.search("dog|pupp", strict.tell("leash bark bone", seed=1).text)
        (home / "blocked-words.txt").write_text("dog\n")
        story = strict.tell("leash bark bone", seed=1)
    assert_whole(story, ["leash", "bark", "bone"])
    assert not re.search(r"\b(dogs?|puppy|puppies)\b", f"{story.title} {story.text}", re.IGNORECASE)
