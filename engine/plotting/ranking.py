"""Unfinished plots, and which of them deserve another event."""

import re
from dataclasses import dataclass

from ..data import word_list
from ..words.gist import gist
from ..words.lexicon import lexicon
from ..words.phrases import ANYONE, phrase_words, staleness
from .plot import Opening

EVENT = re.compile(r"[a-z][\w$%&,.'’ -]*[\w%]")
# In units of the mean log probability of one event's tokens, which alone favours "be happy" and saying things again.
TOPIC = 1.0  # times the event's cosine with the first sentence
ECHO = 2.0  # for an event that holds an earlier one, or is held by it
RETOLD = 0.8  # how far one that only has words of the first sentence counts as such
SAME_VERB = 0.4  # for each earlier event with its verb
VAGUE = 0.3  # for each word of meaning short of FULL_EVENT
FULL_EVENT = 2
STALE = 0.15  # times its `staleness`

_EMPTY = frozenset[str]().union(
    *(word_list("grammar", name) for name in ("light_verbs", "vague_nouns", "clipped_words"))
)


@dataclass(frozen=True)
class Outline:
    """The first events of a plot."""

    opening: Opening
    events: tuple[str, ...] = ()
    quality: float = 0.0

    def extended(self, event: str, likelihood: float = 0.0) -> "Outline":
        """Return the outline with one more event."""
        return Outline(self.opening, (*self.events, event), self.quality + likelihood + self._merit(event))

    @property
    def known(self) -> tuple[str, ...]:
        """The first event, those written, and those that are fixed for later."""
        return tuple(dict.fromkeys([self.opening.event, *self.events, *self.opening.fixed.values()]))

    def _merit(self, event: str) -> float:
        words = gist(event)
        echo = max(len(words & other) / max(min(len(words), len(other)), 2) for other in map(gist, self.known))
        echo = max(echo, len(words & gist(self.opening.sentence)) / max(len(words), 1) * RETOLD)
        same_verb = sum(other.split()[:1] == event.split()[:1] for other in self.known)
        own, topic = lexicon().vector(event), lexicon().vector(self.opening.sentence)
        fit = 0.0 if own is None or topic is None else float(own @ topic)
        vague = max(FULL_EVENT - len(set(lexicon().content(event)) - _EMPTY), 0)
        stale = staleness([ANYONE, *phrase_words(event)])
        return TOPIC * fit - ECHO * echo**2 - SAME_VERB * same_verb - VAGUE * vague - STALE * stale


def is_new_event(text: str, outline: Outline) -> bool:
    """Return whether it is a plain phrase, and no other wording of a known event."""
    return bool(EVENT.fullmatch(text)) and gist(text) not in map(gist, outline.known)
