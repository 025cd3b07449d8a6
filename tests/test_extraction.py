import pytest

from talegraph.extraction.events import extract_event
from talegraph.extraction.parser import parse
from talegraph.extraction.triples import extract_qualities, extract_statements
from talegraph.words.sentences import split_sentences

TRIPLES = {
    "My sister has a dog. She loves him.": "sister|have|dog, sister|love|dog",
    "She cooked hot dogs.": "she|cook|hot dog",
    "Tom bought ice cream in New York.": "Tom|buy|ice cream",
    "The window was broken by a boy.": "boy|break|window",
    "Tom was fired.": "Tom|be|fired",
    "Tom is a teacher.": "Tom|be|teacher",
    "The soup was cold.": "soup|be|cold",
    "Anna picked up the phone.": "Anna|pick up|phone",
    "Anna turned the light off.": "Anna|turn off|light",
    "Ben walked to the store.": "Ben|walk to|store",
    "Ben slept for an hour.": "Ben|sleep|",
    "Tom and Sue ate apples and pears.": "Tom|eat|apple, Tom|eat|pear, Sue|eat|apple, Sue|eat|pear",
    "Kate opened the door and saw a fox.": "Kate|open|door, Kate|see|fox",
    "Tom didn't like broccoli.": "Tom|not like|broccoli",
    "Tom had no money.": "Tom|not have|money",
    "No students passed.": "student|not pass|",
    "Nobody came.": "",
    "Jane decided to have no dessert.": "Jane|not have|dessert",
    "Jane wanted to buy a car.": "Jane|want to buy|car",
    "Jane decided to buy a car. She washed it.": "Jane|buy|car, Jane|wash|car",
    "Tom met Sue. She hugged him.": "Tom|meet|Sue, Sue|hug|Tom",
    "Tom and Sue went to the park. They flew a kite.": "Tom|go to|park, Sue|go to|park, Tom|fly|kite, Sue|fly|kite",
    "I drank a cup of tea.": "I|drink|tea",
    "Sara had a friend who loved music.": "Sara|have|friend, friend|love|music",
    "Sara packed a bag. It rained.": "Sara|pack|bag",
}
EVENTS = {
    "Tom went to the store.": "go to the store",
    "She bought a shiny red bike for her son.": "buy a shiny red bike",
    "He wanted to bake a cake.": "want to bake a cake",
    "They didn't like the film.": "not like the film",
    "The baby slept.": "sleep",
    "Anna was very happy.": "be very happy",
    "What a day!": None,
}


def parsed(parser, text):
    return next(parse(parser, [split_sentences(text)]))


@pytest.mark.parametrize(("text", "expected"), TRIPLES.items())
def test_a_story_gives_its_triples_in_order(parser, text, expected):
    triples = [statement.triple for statement in extract_statements(parsed(parser, text))]
    assert ", ".join(f"{each.subject}|{each.verb}|{each.object}" for each in triples) == expected


@pytest.mark.parametrize(("text", "expected"), EVENTS.items())
def test_a_sentence_gives_one_event(parser, text, expected):
    assert extract_event(parsed(parser, text)[0]) == expected


def test_an_adjective_is_a_quality_unless_it_is_part_of_a_compound(parser):
    qualities = extract_qualities(parsed(parser, "Tom drove a new car. He ate a hot dog."))
    assert [(str(triple), sentence) for triple, sentence in qualities] == [("car be new", 0)]
