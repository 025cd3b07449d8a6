"""What a user typed, as keywords."""

from collections.abc import Sequence
from dataclasses import dataclass

from kg_loader.model import normalise

from .beings import is_given_name
from .lexicon import lexicon


@dataclass(frozen=True)
class Keyword:
    """ "SANG" is typed so, has the form "sang" in a sentence, and is the concept "sing" in the graph."""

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
    words, lower = lexicon(), normalise(typed)
    base = words.base_form(lower)
    is_common = words.stories(base) >= 3 and words.share(base, "name") < 0.8
    first, *rest = typed.split()
    has_capitals = typed != typed.lower()
    if is_given_name(first.title()) and all(word.istitle() for word in rest) and (typed.istitle() or not is_common):
        return Keyword(typed, typed if typed.istitle() else typed.title(), lower, is_name=True)
    if has_capitals and not is_common and not (rest and typed.isupper()):
        # A proper name keeps its capitals and its ending. One word that no story uses is taken for a person's.
        is_name = not rest and typed.istitle() and typed.isalpha() and not words.knows(lower)
        return Keyword(typed, typed, lower, is_name)
    return Keyword(typed, typed.lower(), base)
