"""Drafts, and which of them deserve another sentence."""

import math
from dataclasses import dataclass

from ..words.mentions import mentions
from .brief import Brief
from .faults import penalty
from .telling import find_sentence

# In units of the mean log probability of one sentence's tokens.
TOLD = 0.6  # for each triple told
BEHIND = 0.45  # for each keyword that is late


@dataclass(frozen=True)
class Draft:
    """The first sentences of a story."""

    missing: tuple[str, ...]  # keywords not used yet
    sentences: tuple[str, ...] = ()
    forced: tuple[str, ...] = ()  # keywords that the decoder put in
    quality: float = 0.0

    def extended(self, sentence: str, likelihood: float, forced: bool = False) -> "Draft":
        """Return the draft with one more sentence."""
        used = tuple(keyword for keyword in self.missing if mentions(sentence, keyword))
        return Draft(
            tuple(keyword for keyword in self.missing if keyword not in used),
            (*self.sentences, sentence),
            self.forced + used if forced else self.forced,
            self.quality + likelihood - penalty(sentence, self.sentences),
        )


def may_be_missing(brief: Brief, written: int) -> int:
    """Return how many keywords may be unused after so many sentences, without their piling up at the end."""
    free = set(range(brief.length)).difference(brief.kept)
    left = sum(index >= written for index in free)
    return min(len(brief.keywords), math.ceil(len(brief.keywords) * left / (0.6 * len(free))))


def rank(draft: Draft, brief: Brief) -> float:
    """Return a score: likely sentences that repeat nothing, tell the plan, and use the keywords at an even pace."""
    told = sum(find_sentence(triple, draft.sentences) is not None for triple in brief.triples)
    due = math.ceil(len(brief.triples) * len(draft.sentences) / (brief.length - 1))
    behind = len(draft.missing) - len(brief.keywords) * (1 - len(draft.sentences) / (brief.length - 0.5))
    return draft.quality + TOLD * min(told, due) - BEHIND * max(behind, 0) * bool(draft.missing)
