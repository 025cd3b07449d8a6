"""Finds listed words in a text."""

import itertools
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from .lexicon import lexicon, tokens


@dataclass(frozen=True)
class Blocklist:
    """Words and phrases, each as its tokens. The empty list allows everything."""

    entries: frozenset[tuple[str, ...]] = frozenset()

    @classmethod
    def of(cls, words: Iterable[str]) -> "Blocklist":
        return cls(frozenset(tuple(tokens(word)) for word in words) - {()})

    def __or__(self, other: "Blocklist") -> "Blocklist":
        return Blocklist(self.entries | other.entries)

    def find(self, text: str) -> str | None:
        """Return the first entry that the text holds, as it stands, inflected or in the plural."""
        readings, words = _readings_in(text)
        if words.isdisjoint(self._first_words):
            return None
        for start, first in enumerate(readings):
            for entry in (entry for word in first for entry in self._by_first_word.get(word, ())):
                span = readings[start : start + len(entry)]
                if len(span) == len(entry) and all(word in found for word, found in zip(entry, span, strict=True)):
                    return " ".join(entry)
        return None

    @cached_property
    def _first_words(self) -> frozenset[str]:
        return frozenset(entry[0] for entry in self.entries)

    @cached_property
    def _by_first_word(self) -> dict[str, list[tuple[str, ...]]]:
        return {word: list(group) for word, group in itertools.groupby(sorted(self.entries), lambda entry: entry[0])}

    def allowing(self, texts: Iterable[str]) -> "Blocklist":
        """Return the list without the entries that the texts hold."""
        remaining = self
        for text in texts:
            while found := remaining.find(text):
                remaining = Blocklist(remaining.entries - {tuple(found.split())})
        return remaining


@lru_cache(maxsize=16384)
def _readings_in(text: str) -> tuple[list[list[str]], frozenset[str]]:
    readings = [_readings(word) for word in tokens(text)]
    return readings, frozenset(itertools.chain(*readings))


@lru_cache(maxsize=16384)
def _readings(word: str) -> list[str]:
    # The dictionary lacks many slurs, so an unknown word is also read as a regular plural.
    singulars = [] if lexicon().knows(word) else [word.removesuffix("s"), re.sub("ies$", "y", word)]
    return [word, *lexicon().lemmas(word), *singulars]
