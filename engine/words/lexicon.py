"""How the training stories use words: how often, as what, in which forms, and beside which others."""

import math
import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from kg_loader.model import normalise

from ..data import LEXICON, word_list

Part = Literal["noun", "verb", "adjective", "other", "name"]
PARTS: tuple[Part, ...] = ("noun", "verb", "adjective", "other", "name")
Vector = NDArray[np.float32]

_TOKEN = re.compile(r"[^\W_]+(?:'t\b)?|[^\w\s-]")  # "won't" holds no "won"


def spelt_tokens(text: str) -> list[str]:
    """Return the words and signs of a text. A hyphen counts as a space."""
    return _TOKEN.findall(text.replace("’", "'"))


def token_spans(text: str) -> list[tuple[int, int]]:
    """Return where each of `spelt_tokens` begins and ends."""
    return [token.span() for token in _TOKEN.finditer(text.replace("’", "'"))]


def whole_words(text: str) -> list[str]:
    """Return the words without the signs. "didn't" and "Tom's" are one each."""
    return re.findall(r"[^\W_]+(?:'[^\W_]+)*", text.replace("’", "'"))


def tokens(text: str) -> list[str]:
    """Return the words and signs in lower case."""
    return spelt_tokens(text.lower())


class Lexicon:
    """Counts from `mining.lexicon`, by base form in lower case."""

    def __init__(self) -> None:
        with np.load(LEXICON) as file:
            self._words: list[str] = file["words"].tobytes().decode().split("\n")  # commonest first
            lines = (line.split() for line in file["forms"].tobytes().decode().split("\n"))
            self._lemmas: dict[str, list[str]] = {line[0]: line[1:] for line in lines}
            self._stories: list[int] = file["stories"].tolist()
            self._people = frozenset(file["people"].tobytes().decode().split("\n"))
            self._capitals = file["capitals"]
            self._uses, self._positions, self._vectors = file["uses"], file["positions"], file["vectors"]
        self._index = {word: number for number, word in enumerate(self._words)}

    def lemmas(self, word: str) -> list[str]:
        """Return the base forms of a word, likeliest first: ["leave", "leaf"] for "leaves"."""
        if word in self._lemmas:
            return self._lemmas[word]
        if word in self._index or not word.endswith(("s", "ed", "ing", "er", "est")):
            return [word]
        import simplemma  # its dictionary is slow to load, and few words get this far

        return [simplemma.lemmatize(word, lang="en").lower()]

    def base_form(self, phrase: str) -> str:
        """Return a word or compound with its last word in the base form: "hot dogs" gives "hot dog"."""
        modifiers, space, head = phrase.rpartition(" ")
        return modifiers + space + self.lemmas(head)[0]

    def forms(self, lemma: str) -> list[str]:
        """Return the inflections that the stories use."""
        return [form for form, lemmas in self._lemmas.items() if lemmas[0] == lemma and form != lemma]

    @lru_cache(maxsize=4096)  # noqa: B019
    def inflections(self, word: str) -> list[str]:
        """Return the word as given, then its other forms."""
        lemma = self.lemmas(word)[0]
        return list(dict.fromkeys([word, *([lemma, *self.forms(lemma)] if word.isalpha() and word.islower() else [])]))

    def stories(self, word: str) -> int:
        """Return how many stories use the word; 0 if fewer than two do."""
        return self._stories[self._index[word]] if word in self._index else 0

    def surprise(self, word: str) -> float:
        """Return the nats by which the word is rarer than the commonest."""
        return math.log(self._stories[0] / max(self.stories(word), 1))

    def knows(self, word: str) -> bool:
        """Return whether the stories use the word, as a base form or an inflection."""
        return word in self._index or word in self._lemmas

    def share(self, word: str, part: Part) -> float:
        """Return how much of the word's use is as that part of speech."""
        if word not in self._index:
            return 0.0
        uses: list[int] = self._uses[self._index[word]].tolist()
        return uses[PARTS.index(part)] / sum(uses)

    def capitalised(self, word: str) -> float:
        """Return how much of the word's use inside sentences is with a capital."""
        return float(self._capitals[self._index[word]]) if word in self._index else 0.0

    def is_person(self, name: str) -> bool:
        """Return whether the stories give that name to people."""
        return name in self._people

    @lru_cache(maxsize=16384)  # noqa: B019 (there is one lexicon, and it lives for ever)
    def content(self, phrase: str) -> list[str]:
        """Return a known compound whole, or else the base forms of the words that carry meaning."""
        phrase = normalise(phrase)
        words = [phrase] if phrase in self._index else [word for word in tokens(phrase) if word.isalnum()]
        skipped = word_list("grammar", "function_words")
        return [
            word if word in self._index else self._lemmas.get(word, [word])[0] for word in words if word not in skipped
        ]

    def position(self, words: Iterable[str]) -> float:
        """Return where in a story the last of the words tends to turn up, from 0 to 1."""
        return max((float(self._positions[self._index[word]]) for word in words if word in self._index), default=0.5)

    def vector(self, phrase: str) -> Vector | None:
        """Return a unit vector, close to those of the words that share stories with this one."""
        for words in (self.content(phrase), tokens(phrase)):
            rows = [row for word in words if (row := self._index.get(word, len(self._vectors))) < len(self._vectors)]
            if rows:
                total: Vector = self._vectors[rows].astype(np.float32).sum(0)
                return total / max(float(np.linalg.norm(total)), 1e-9)
        return None

    def suggest(self, word: str) -> str | None:
        """Return the commonest word one slip of the fingers away from a word that is no English."""
        if len(word) < 4 or not word.isalpha() or not word.isascii() or self.knows(word):
            return None
        from rapidfuzz import distance, process

        nearest = process.extractOne(
            word, self._words[: len(self._vectors)], scorer=distance.OSA.distance, score_cutoff=1
        )
        return nearest[0] if nearest else None


@cache
def lexicon() -> Lexicon:
    """Return the lexicon that the package ships."""
    return Lexicon()
