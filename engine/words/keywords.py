"""What a user typed, as keywords."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from kg_loader.model import normalise

from ..data import word_list
from .beings import is_given_name
from .lexicon import lexicon, tokens

CAPITALISED = 0.25  # of a word's uses inside sentences, above which typed capitals are meant


@dataclass(frozen=True)
class Keyword:
    """Typed as "SANG", a keyword has the form "sang" in a sentence and is the concept "sing" in the graph."""

    typed: str
    form: str
    concept: str
    is_name: bool = False


def understand(typed: Sequence[str]) -> list[Keyword]:
    """Return the keywords of checked input. Of two that are one concept, the first stays."""
    keywords: dict[tuple[str, bool], Keyword] = {}
    for keyword in map(_keyword, typed):
        keywords.setdefault((keyword.concept, keyword.is_name), keyword)
    return list(keywords.values())


def _keyword(typed: str) -> Keyword:
    lower = normalise(typed)
    if _is_name(typed):
        return Keyword(typed, typed.title() if typed.islower() or typed.isupper() else typed, lower, is_name=True)
    if typed != typed.lower() and not is_common(typed):
        return Keyword(typed, typed, lower)  # a proper name keeps its capitals and its ending
    return Keyword(typed, typed.lower(), base_term(lower))


def is_common(phrase: str) -> bool:
    """Return whether stories use each of its words, and mostly with no capital."""
    return all(map(_is_common, filter(str.isalpha, tokens(phrase))))


def _is_common(word: str) -> bool:
    return lexicon().knows(word) and lexicon().capitalised(lexicon().base_form(word)) < CAPITALISED


def _is_name(typed: str) -> bool:
    """Return whether it is "Tina", "tina", "Tina Ray" or "Dr. Ray", but not "bill", "Paris" or "Ray gun"."""
    first, *rest = typed.split()
    if not all(word[0].isupper() for word in rest):
        return False
    if rest and first.lower().rstrip(".") in word_list("beings", "titles"):
        return True
    if first[0].isupper() and not first.isupper():
        return is_given_name(first) or (not rest and lexicon().is_person(first) and not _is_common(first.lower()))
    return is_given_name(first.title()) and not _is_common(first.lower())


def base_term(typed: str) -> str:
    """Return the base form, or a plainer spelling that stories use more: "ice cream" for "the ice-creams"."""
    phrase = normalise(typed)
    first, _, rest = phrase.partition(" ")
    bare = rest if rest and first in word_list("grammar", "determiners") | {"to"} else phrase
    unaccented = "".join(sign for sign in unicodedata.normalize("NFD", bare) if not unicodedata.combining(sign))
    plainer = (lexicon().base_form(each) for each in (phrase, bare, bare.replace("-", " "), unaccented))
    return max(plainer, key=lexicon().stories)
