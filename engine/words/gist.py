"""When two wordings are one event."""

from ..data import word_list
from .lexicon import lexicon, tokens


def gist(event: str) -> frozenset[str]:
    """Return what they share: "went to a beach" and "go to the beach" have the same, but "not go" has another."""
    verb, _, rest = event.lower().partition(" ")
    event = f"{lexicon().lemmas(verb)[0]} {rest}"
    turns = word_list("grammar", "turning_words").intersection(tokens(event))
    return frozenset(lexicon().content(event) or tokens(event)) | turns
