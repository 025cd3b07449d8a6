"""What a sentence's likelihood misses. That alone catches a misused word, and favours repeats and empty sentences."""

import statistics
from collections.abc import Sequence

from ..words.beings import GENDERS, gender_of
from ..words.lexicon import lexicon, tokens, whole_words

FULL_SENTENCE = 7  # words
PRONOUNS = {"female": {"she", "her", "herself"}, "male": {"he", "him", "his", "himself"}}
# In units of the mean log probability of one sentence's tokens. `benchmarks.ranking --fit` gave all but the last:
# its raters do not mind a curt sentence, but a story of them is dull.
WEIGHTS = {"loose": 1.26, "empty": 0.18, "echo": 2.12, "retold": 0.16, "stutter": 1.8, "stranger": 1.64, "curt": 0.12}


def faults(sentence: str, earlier: Sequence[str]) -> dict[str, float]:
    """Return how much of each fault it has."""
    words, spelt = _content(sentence), whole_words(sentence.lower())
    echo = max((len(set(words) & set(_content(other))) / max(len(set(words)), 1) for other in earlier), default=0)
    own, topic = lexicon().vector(sentence), lexicon().vector(" ".join(earlier))
    return {
        "loose": 0.0 if own is None or topic is None else -float(own @ topic),
        "empty": -statistics.fmean(map(lexicon().surprise, spelt or [""])),
        "echo": echo**2,
        "retold": len(_trigrams(sentence) & {trigram for other in earlier for trigram in _trigrams(other)}),
        "stutter": len(words) - len(set(words)),
        "stranger": _has_stranger(sentence, earlier),
        "curt": max(FULL_SENTENCE - len(spelt), 0),
    }


def penalty(sentence: str, earlier: Sequence[str]) -> float:
    """Return what they cost together."""
    return sum(WEIGHTS[name] * amount for name, amount in faults(sentence, earlier).items())


def _has_stranger(sentence: str, earlier: Sequence[str]) -> bool:
    """Return whether a pronoun fits nobody in a story whose people's genders are known."""
    words = [word.removesuffix("'s") for text in (*earlier, sentence) for word in whole_words(text)]
    before = {word for text in earlier for word in tokens(text)}
    known = set(filter(None, map(gender_of, words))) | {each for each in GENDERS if PRONOUNS[each] & before}
    return bool(known) and any(PRONOUNS[each] & set(tokens(sentence)) for each in set(GENDERS) - known)


def _content(sentence: str) -> list[str]:
    return [word for word in lexicon().content(sentence) if len(word) > 1]


def _trigrams(sentence: str) -> set[tuple[str, ...]]:
    words = [word for word in tokens(sentence) if word.isalnum()]
    return set(zip(words, words[1:], words[2:], strict=False))
