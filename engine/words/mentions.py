"""Whether a text uses a word or phrase, in any inflection."""

from collections.abc import Iterator
from functools import lru_cache

from .lexicon import lexicon, spelt_tokens, token_spans


def mentions(text: str, phrase: str) -> bool:
    """Return whether the phrase's words stand together in the text: "sang" is "sing", but "category" is not "cat".

    A word with a capital is a name, and counts only as it is spelt: "the bill" is not "Bill".
    """
    return any(True for _ in _starts(text, phrase))


def spans(text: str, phrase: str) -> list[tuple[int, int]]:
    """Return where each use of the phrase begins and ends."""
    places = token_spans(text)
    return [(places[start][0], places[start + len(_wanted(phrase)) - 1][1]) for start in _starts(text, phrase)]


def _starts(text: str, phrase: str) -> Iterator[int]:
    found, wanted = _readings(text), _wanted(phrase)
    starts = range(len(found) - len(wanted) + 1) if wanted else ()
    return (start for start in starts if all(word & found[start + offset] for offset, word in enumerate(wanted)))


@lru_cache(maxsize=4096)
def _readings(text: str) -> list[frozenset[str]]:
    return [frozenset([word, word.lower(), *lexicon().lemmas(word.lower())]) for word in spelt_tokens(text)]


@lru_cache(maxsize=4096)
def _wanted(phrase: str) -> list[frozenset[str]]:
    # Only its likeliest base form, or "wedding" would be met by "wed".
    return [frozenset([word, lexicon().lemmas(word)[0]] if word.islower() else [word]) for word in spelt_tokens(phrase)]
