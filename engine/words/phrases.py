"""Stock phrases: runs of four words that many of the training stories have, such as "decided to go to"."""

import zlib
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

import numpy as np

from ..data import PHRASES
from .lexicon import lexicon, whole_words

LENGTH = 4
MIN_STORIES = 4
ANYONE = "he"
PRONOUNS = dict.fromkeys(["she", "i", "we", "they"], ANYONE) | dict.fromkeys(["her", "my", "our", "their"], "his")


def phrase_words(text: str) -> list[str]:
    """Return the base forms, with every person as one: "he go to his room" for "Ada went to her room"."""
    return list(map(_plain, whole_words(text)))


def phrase_keys(words: Sequence[str]) -> Iterator[int]:
    """Yield a checksum of each run. The package ships counts by these, and not the text."""
    runs = (" ".join(words[at : at + LENGTH]) for at in range(len(words) - LENGTH + 1))
    return (zlib.crc32(run.encode(errors="replace")) for run in runs)


def staleness(words: Sequence[str]) -> float:
    """Return the sum of the runs' weights."""
    return sum(map(weight_of, phrase_keys(words)))


def weight_of(key: int) -> float:
    """Return 0 for a rare run. For any other it grows with the logarithm of how many stories have it."""
    return _weights().get(key, 0.0)


@lru_cache(maxsize=65536)
def _plain(word: str) -> str:
    if lexicon().is_person(word):
        return ANYONE
    lower = word.lower()
    return PRONOUNS.get(lower) or (lexicon().lemmas(lower)[0] if lexicon().knows(lower) else lower)


@cache
def _weights() -> dict[int, float]:
    with np.load(PHRASES) as file:
        return dict(zip(file["keys"].tolist(), np.log(file["stories"] / (MIN_STORIES - 1)).tolist(), strict=True))
