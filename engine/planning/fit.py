"""How well the words that a fact adds go with the rest of a plan."""

import itertools
from functools import lru_cache

from ..words.lexicon import Vector, lexicon

NEUTRAL = 0.2  # the fit of a fact that adds nothing: better than a stray word, worse than a bridge
CLOSEST = 0.5  # a word still closer to a keyword is its rival ("dog" for "cat") as often as its companion
OWN_SHARE = 0.25  # of the fit goes by the fact's own keyword, and the rest by the others


@lru_cache(maxsize=8192)
def _vector(term: str) -> Vector | None:
    return lexicon().vector(term)


@lru_cache(maxsize=65536)
def similarity(first: str, second: str) -> float:
    """Return the cosine of two terms, rounded so that no processor's last digit changes a plan."""
    one, other = _vector(first), _vector(second)
    return 0.0 if one is None or other is None else round(float(one @ other), 3)


def fit(added: frozenset[str], own: frozenset[str], others: frozenset[str]) -> float:
    """Return how close the added words are to the other keywords, and less so to the fact's own."""
    if not added:
        # A fact between keywords is the more to be trusted, the more they belong together.
        return min((min(similarity(*pair), CLOSEST) for pair in itertools.combinations(own, 2)), default=NEUTRAL)
    return min(OWN_SHARE * _closeness(word, own) + (1 - OWN_SHARE) * _closeness(word, others or own) for word in added)


@lru_cache(maxsize=8192)
def _closeness(word: str, context: frozenset[str]) -> float:
    """Halfway between the nearest term and all of them."""
    cosines = sorted(min(similarity(word, term), CLOSEST) for term in context) or [0.0]
    return (cosines[-1] + sum(cosines) / len(cosines)) / 2
