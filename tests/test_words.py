import pytest
from hypothesis import given
from hypothesis import strategies as st

from talegraph import InputError, Triple
from talegraph.realizing.gpt2 import GPT2
from talegraph.realizing.shape import Shape
from talegraph.realizing.telling import find_sentence
from talegraph.request import check_keywords, check_triples
from talegraph.words.blocklist import Blocklist
from talegraph.words.keywords import understand
from talegraph.words.mentions import mentions
from talegraph.words.sentences import split_sentences

SENTENCES = [
    "Mr. Smith met Dr. J. Watson.",
    "It cost 3.5 dollars.",
    'She said, "Stop. Look at me!"',
    '"Why?" he asked.',
    "They left at 5 p.m. that day.",
    "So did I.",
    "Was it over?",
]


@given(st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=5))
def test_titles_decimals_and_quoted_speech_end_no_sentence(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


@pytest.mark.parametrize(
    ("text", "keyword", "expected"),
    [
        ("The category was to scatter.", "cat", False),
        ("The cat's bowl.", "cat", True),
        ("Two CATS sat.", "cat", True),
        ("A bird sings.", "sang", True),
        ("The mice ran.", "mouse", True),
        ("The leaves fell.", "leaf", True),
        ("Two axolotls swam.", "axolotl", True),
        ("They were wed.", "wedding", False),
        ("The sun will rise.", "rose", False),
        ("She ate ice-creams.", "ice cream", True),
        ("The cream was on ice.", "ice cream", False),
        ("He won't go.", "win", False),
        ("The bill came.", "Bill", False),
        ("It was Bill's.", "Bill", True),
        ("At the cafe.", "café", False),
        ("He wrote 1 and 1.", "=1+1", False),
    ],
)
def test_a_keyword_counts_in_any_inflection_but_not_inside_another_word(text, keyword, expected):
    assert mentions(text, keyword) is expected


@pytest.mark.parametrize(
    "typed",
    [["birds", "sang"], ["Birds,", "SANG"], ["bird;sing"], "birds sang", " Birds , sang. ", ["bird", "birds", "sing"]],
)
def test_keywords_as_people_type_them_are_the_same_concepts(typed):
    assert [keyword.concept for keyword in understand(check_keywords(typed))] == ["bird", "sing"]


@pytest.mark.parametrize(
    ("typed", "form", "concept", "is_name"),
    [
        ("ice-cream", "ice-cream", "ice cream", False),
        ("The Dogs", "the dogs", "dog", False),
        ("gardens", "gardens", "garden", False),
        ("iPhone", "iPhone", "iphone", False),
        ("Chinese", "Chinese", "chinese", False),
        ("Paris", "Paris", "paris", False),
        ("Zurich", "Zurich", "zurich", False),
        ("bill", "bill", "bill", False),
        ("Bill", "Bill", "bill", True),
        ("tina", "Tina", "tina", True),
        ("Dr. Jones", "Dr. Jones", "dr. jones", True),
    ],
)
def test_capitals_are_kept_where_they_mean_something(typed, form, concept, is_name):
    (keyword,) = understand([typed])
    assert (keyword.form, keyword.concept, keyword.is_name) == (form, concept, is_name)


def test_a_short_form_ends_a_sentence_where_a_new_one_plainly_begins():
    assert split_sentences("He got an A. He was glad. It's on Main St. It was near.") == [
        "He got an A.",
        "He was glad.",
        "It's on Main St.",
        "It was near.",
    ]


@pytest.mark.parametrize(
    "line",
    [
        "He left.She ran.",
        "He waited… She came.",
        "He left. She ran.",
        'He said "go home.',
        "and then he left.",
        "He went to the",
        "Title: The End Of It.",
        "He saw a blorp.",
    ],
)
def test_a_line_that_is_not_one_clean_sentence_is_dropped(line):
    shape = Shape([], GPT2.prompt.markers, Blocklist.of(["blorp"]))
    assert not shape.is_sentence(line)
    assert all(shape.is_sentence(each) for each in SENTENCES)


def test_phrases_accents_and_names_stay_whole():
    keywords = understand(check_keywords(["ice cream", "New York", "cafe\u0301", "Tina", "1,000 miles"]))
    assert [keyword.form for keyword in keywords] == ["ice cream", "New York", "café", "Tina", "1,000 miles"]
    assert [keyword.form for keyword in keywords if keyword.is_name] == ["Tina"]


@given(st.lists(st.text(max_size=30), max_size=4))
def test_any_text_is_refused_or_understood(typed):
    try:
        keywords = understand(check_keywords(typed))
    except InputError:
        return
    assert keywords
    assert all(mentions(f"He saw {keyword.form} there.", keyword.form) for keyword in keywords)


def test_a_triple_may_be_text_a_tuple_or_lack_its_object():
    assert check_triples(["Tom, ride ,horse", ("Tom", "fall"), "Tom,fall,"]) == [
        Triple("Tom", "ride", "horse"),
        Triple("Tom", "fall"),
    ]
    for bad in ["Tom", "a,b,c,d", ",ride,horse"]:
        with pytest.raises(InputError, match="subject,verb,object"):
            check_triples([bad])


def test_a_blocklist_finds_inflections_and_phrases_but_not_parts_of_words():
    blocklist = Blocklist.of(["blorp", "eat dirt", "quaff", "blorpy"])
    assert [blocklist.find(word) for word in ("quaffed", "quaffing", "blorpies")] == ["quaff", "quaff", "blorpy"]
    assert blocklist.find("Two BLORPS came.") == "blorp"
    assert blocklist.find("He ate dirt.") == "eat dirt"
    assert blocklist.find("A blorpington ate no dirt.") is None
    assert blocklist.allowing(["blorps"]).find("A blorp.") is None


STORY = ["Tina had a new cat.", "She did not drink the beer.", "It wanted a nap.", "The dog bit the man."]


@pytest.mark.parametrize(
    ("triple", "expected"),
    [
        (("Tina", "have", "cat"), 0),
        (("cat", "be", "new"), 0),
        (("Tina", "drink", "beer"), None),
        (("Tina", "not drink", "beer"), 1),
        (("cat", "want", "nap"), 2),
        (("Tina", "want", "nap"), None),
        (("man", "bite", "dog"), None),
        (("Tina", "feed", "cat"), None),
    ],
)
def test_a_triple_is_told_only_where_the_text_says_it(triple, expected):
    assert find_sentence(Triple(*triple), STORY) == expected
