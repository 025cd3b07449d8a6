import csv
import gzip
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.translate.bleu_score import corpus_bleu

from talegraph.evaluation.grammar import find_slips
from talegraph.evaluation.measures import bleu, distinct, repetition
from talegraph.evaluation.samples import Sample, words

STORY = st.lists(st.sampled_from("abcde"), min_size=2, max_size=12)


@pytest.mark.filterwarnings("ignore:\\s*The hypothesis contains 0 counts")
@given(st.lists(st.tuples(STORY, STORY), min_size=1, max_size=6), st.sampled_from([1, 2]))
def test_bleu_is_nltks(pairs, order):
    stories, references = zip(*pairs, strict=True)
    expected = corpus_bleu([[each] for each in references], stories, [1 / order] * order)
    assert bleu(stories, references, order).value == pytest.approx(100 * expected, abs=1e-6)


def test_distinct_counts_over_the_set_and_repetition_within_a_story():
    stories = [list("abcdabcd"), list("abcde"), list("xyz"), list("vwxyz")]
    assert distinct(stories).value == pytest.approx(100 * 7 / 9)
    assert repetition(stories).value == 25
    assert distinct([["too", "short"]]) is None


def test_intervals_hold_the_value_and_narrow_with_more_stories():
    few, many = (repetition([list("aaaaa"), list("abcde"), list("bcdef")] * times) for times in (10, 160))
    assert few.low < many.low < many.value < many.high < few.high
    assert many.high - many.low == pytest.approx(2 * 1.96 * 100 * (2 / 9 / 480) ** 0.5, rel=0.15)


def test_tokenised_and_plain_text_have_the_same_words():
    plain, cut = "Tom's dog didn’t go, so he paid $5.", "tom 's dog did n't go , so he paid $ 5 ."
    assert words(Sample.of([cut], {}).text) == words(plain) == ["tom's", "dog", "didn't", "go", "so", "he", "paid", "5"]


@pytest.mark.parametrize(
    ("text", "slips"),
    [
        ("She waited an hour for a unicorn. He put a few apples in his bag. They were glad.", []),
        ("She ate a apple.", ["a or an"]),
        ("He went to to the store.", ["doubled word"]),
        ("She bought a dogs.", ["number"]),
        ("They was late.", ["agreement"]),
        ("She buy a car.", ["agreement"]),
        ("He didn't went home.", ["verb form"]),
        ("He went to the.", ["cut short"]),
    ],
)
def test_grammar_slips(parser, text, slips):
    assert list(find_slips(parser, [text])) == [slips]


def test_grammar_passes_peoples_stories_and_fails_them_with_a_slip_planted(parser, data):
    with gzip.open(data / "stories/rocstories-dev.csv.gz", "rt") as file:
        texts = [" ".join(row[f"sentence{n}"] for n in range(1, 6)) for row in csv.DictReader(file)][:400]
    assert sum(map(bool, find_slips(parser, texts))) < 0.08 * len(texts)
    plants = {r" a (?=[bcdfg][a-z]{2})": " an ", " the ": " the the ", "They were": "They was", " to go ": " to went "}
    for pattern, slip in plants.items():
        planted = [re.sub(pattern, slip, text, count=1) for text in texts if re.search(pattern, text)]
        assert sum(map(bool, find_slips(parser, planted))) > 0.7 * len(planted), slip
