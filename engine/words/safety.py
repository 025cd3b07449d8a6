"""Keeps slurs and sexual content out of plans and stories."""

import itertools
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from kg_loader.errors import InputError
from kg_loader.model import concept
from kg_loader.store import Store

from ..data import word_list
from .lexicon import lexicon, tokens

OWN_LIST = "blocked-words.txt"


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
        readings = [_readings(word) for word in tokens(text)]
        for start, first in enumerate(readings):
            for entry in (entry for word in first for entry in self._by_first_word.get(word, ())):
                span = readings[start : start + len(entry)]
                if len(span) == len(entry) and all(word in found for word, found in zip(entry, span, strict=True)):
                    return " ".join(entry)
        return None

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


def _readings(word: str) -> list[str]:
    # No dictionary is trusted to know a slur's plural.
    return [word, *lexicon().lemmas(word)] if lexicon().knows(word) else [word, word.removesuffix("s")]


def own_words(home: Path) -> list[str]:
    """Return the words that the user has listed in the home folder."""
    path = home / OWN_LIST
    try:
        text = path.read_text(encoding="utf-8-sig") if path.exists() else ""
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"{path} cannot be read: save it as UTF-8 text") from error
    return [word for word in re.split(r'[\n\t,;"]', text) if word.strip()]


def with_derivatives(words: Iterable[str], store: Store) -> Blocklist:
    """Return the words with all that the graph derives from them, however many steps away."""
    found = {concept(word).name for word in words}
    newest = set(found)
    while newest:
        rows = store.run("children", ids=sorted(concept(word).id for word in newest), types=["FormOf", "DerivedFrom"])
        newest = {row["name"] for row in rows if row["name"]} - found - word_list("safety", "identities")
        found |= newest
    return Blocklist.of(found)
