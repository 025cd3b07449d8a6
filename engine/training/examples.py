"""Training examples: a brief drawn from a story, and the story as its answer."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from spacy.tokens import Doc

from ..corpus.story import WrittenStory
from ..extraction.events import extract_event
from ..extraction.keywords import content_words
from ..extraction.triples import extract_statements
from ..realizing.brief import Brief
from ..realizing.realizer import PromptFormat
from ..triple import Triple
from ..words.mentions import mentions

# How often each kind of brief is drawn. The planner's plans are partial.
MIX = {"partial": 0.55, "complete": 0.13, "keywords": 0.16, "plot": 0.16}
KEYWORD_COUNTS = {1: 3, 2: 10, 3: 25, 4: 35, 5: 17, 6: 6, 8: 3, 12: 1}


class Example(NamedTuple):
    parts: list[tuple[str, bool]]  # pieces of text, and whether the model learns to write each
    source: str = ""  # what an encoder reads


def make_example(story: WrittenStory, parsed: Sequence[Doc], prompt: PromptFormat, rng: random.Random) -> Example:
    """Return the story under a brief of a kind drawn at random."""
    (kind,) = rng.choices(list(MIX), list(MIX.values()))
    events = [event for sentence in parsed[1:] if (event := extract_event(sentence))] if kind == "plot" else []
    if events and len(events) == len(parsed) - 1:
        brief = Brief(kept={0: story.sentences[0]}, plot=tuple(events))
        dues = [[], *([event] for event in events)]
    else:
        first_use = _draw_keywords(parsed, rng)
        triples = [] if kind == "keywords" else [statement.triple for statement in extract_statements(parsed)]
        brief = Brief(
            tuple(first_use), tuple(triples[:10] if kind == "complete" else _partial(triples, first_use, rng))
        )
        dues = [[word for word, used in first_use.items() if used >= index] for index in range(len(parsed))]
    example = [(prompt.opening(brief), False)]
    for index, (sentence, due) in enumerate(zip(story.sentences, dues, strict=True)):
        given = index in brief.kept
        example += [(prompt.sentence_cue(index, len(dues), due), False), (f" {sentence}\n", not given)]
    if story.title:
        example += [(prompt.title_cue(), False), (f" {story.title}\n", True)]
    return Example(example)


def _draw_keywords(parsed: Sequence[Doc], rng: random.Random) -> dict[str, int]:
    """Return keywords in no order, each with the sentence that first uses it."""
    words = content_words(parsed, names=rng.random() < 0.25)
    (count,) = rng.choices(list(KEYWORD_COUNTS), list(KEYWORD_COUNTS.values()))
    drawn = rng.sample(list(words.items()), min(count, len(words)))
    # Users also type inflected words and whole phrases.
    if drawn and rng.random() < 0.2:
        index = rng.randrange(len(parsed))
        starts = [word.i for word in parsed[index] if word.pos_ in {"NOUN", "VERB", "ADJ", "ADV"} and not word.is_stop]
        if starts:
            start = rng.choice(starts)
            span = parsed[index][start : start + rng.choice([1, 1, 3, 4])]
            is_new = not any(span.text in sentence.text for sentence in parsed[:index])
            is_whole = not span[-1].is_stop and not any(word.is_punct for word in span)
            if is_new and is_whole and not any(mentions(span.lemma_, word) for word, _ in drawn):
                drawn[rng.randrange(len(drawn))] = (span.text, index)
    return dict(drawn)


def _partial(triples: list[Triple], keywords: dict[str, int], rng: random.Random) -> list[Triple]:
    """Return, in story order, about one triple for each keyword."""
    chosen: set[Triple] = set()
    for keyword in keywords:
        about = [triple for triple in triples if mentions(str(triple), keyword)]
        if about and chosen.isdisjoint(about):
            chosen.add(rng.choice(about))
    if triples and len(chosen) < min(3, len(keywords)):
        chosen.add(rng.choice(triples))
    return [triple for triple in triples if triple in chosen]
