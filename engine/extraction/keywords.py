"""The words of a story that someone might have asked for."""

import random
from collections.abc import Sequence

from spacy.tokens import Doc

from ..data import word_list
from .phrases import NOUNS, is_time, noun_name


def content_words(sentences: Sequence[Doc], names: bool = False) -> dict[str, int]:
    """Return each noun, verb and adjective in its base form, with the sentence that first has it."""
    found: dict[str, int] = {}
    for index, sentence in enumerate(sentences):
        for word in sentence:
            if not word.is_alpha or len(word) < 3 or word.is_stop or word.dep_ == "compound" or is_time(word):
                continue
            if word.pos_ == "NOUN" or (names and word.pos_ in NOUNS):
                found.setdefault(noun_name(word), index)
            elif word.pos_ in {"VERB", "ADJ"} and word.lemma_.lower() not in word_list("grammar", "implicative_verbs"):
                found.setdefault(word.lemma_.lower(), index)
    return found


def draw_keywords(sentences: Sequence[Doc], rng: random.Random, names: bool = False) -> list[str]:
    """Return three to five of the story's words, as someone might ask for it."""
    words = sorted(content_words(sentences, names))
    return rng.sample(words, min(rng.randint(3, 5), len(words)))
