"""Turns a continuation away from stock phrases, from what it has said, and from stopping once its event is told."""

from collections import Counter
from collections.abc import Sequence

from ..decoding.vocabulary import Vocabulary
from ..words.phrases import LENGTH, PRONOUNS, phrase_keys, phrase_words, weight_of

# Taken from a token's log probability.
STALE = 0.6  # times the weight of the run of words that it ends
SAID = 6.0  # if the story has that run already
WORN = 0.45  # for each use of its word after the first
EARLY_STOP = 0.6  # for each word that the sentence is short of its usual length, up to four


class Steering:
    """For the sentence after those given."""

    def __init__(self, sentences: Sequence[str], vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._before = phrase_words(" ".join(sentences))
        self._usual = usual_length(sentences[0])
        self._said = set(phrase_keys(self._before))

    def __call__(self, written: Sequence[int], candidates: Sequence[int]) -> list[float]:
        """Return the penalty of each candidate for the next token."""
        own = phrase_words(self._vocabulary.decode(list(written)))
        last, uses = [*self._before, *own][1 - LENGTH :], word_uses([*self._before, *own])
        early = EARLY_STOP * min(max(self._usual - len(own), 0), 4)
        return [
            self._for_word(last, phrase_words(text), uses) if text.startswith(" ") else early * (text in {".", "!"})
            for text in map(self._vocabulary.texts.__getitem__, candidates)
        ]

    def _for_word(self, last: list[str], new: list[str], uses: Counter[str]) -> float:
        runs = sum(STALE * weight_of(key) + SAID * (key in self._said) for key in phrase_keys(last + new))
        return runs + WORN * sum(max(uses[word] - 1, 0) for word in new)


def usual_length(first_sentence: str) -> float:
    """Return how many words people put in each sentence after this one: a line fitted to ROCStories' dev split."""
    return 6.8 + 0.28 * min(len(first_sentence.split()), 20)


def word_uses(words: Sequence[str]) -> Counter[str]:
    """Return how often each word is used. A story may speak of its people as often as it likes."""
    return Counter(word for word in words if word not in PRONOUNS.values())
