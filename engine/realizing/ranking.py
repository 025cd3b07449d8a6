"""Drafts, and which of them deserve another sentence."""

import math
from dataclasses import dataclass

from ..words.lexicon import lexicon, tokens
from ..words.mentions import mentions
from .brief import SENTENCES, Brief
from .telling import find_sentence

# In units of the mean log probability of one sentence's tokens.
TOLD = 0.6  # for each triple told
BEHIND = 0.45  # for each keyword that is late
ECHO = 2.0  # for a sentence that says nothing new
STUTTER = 0.6  # for each word twice in one sentence
CURT = 0.12  # for each word short of FULL_SENTENCE
FULL_SENTENCE = 7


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
            self.quality + likelihood - _faults(sentence, self.sentences),
        )


def may_be_missing(brief: Brief, written: int) -> int:
    """Return how many keywords may be unused after so many sentences, without their piling up at the end."""
    return min(len(brief.keywords), math.ceil(len(brief.keywords) * (SENTENCES - written) / 3))


def rank(draft: Draft, brief: Brief) -> float:
    """Return a score: likely sentences that repeat nothing, tell the plan, and use the keywords at an even pace."""
    told = sum(find_sentence(triple, draft.sentences) is not None for triple in brief.triples)
    due = math.ceil(len(brief.triples) * len(draft.sentences) / (SENTENCES - 1))
    behind = len(draft.missing) - len(brief.keywords) * (1 - len(draft.sentences) / (SENTENCES - 0.5))
    return draft.quality + TOLD * min(told, due) - BEHIND * max(behind, 0) * bool(draft.missing)


def _faults(sentence: str, earlier: tuple[str, ...]) -> float:
    """A likelihood alone favours repetition and short, empty sentences."""
    words = _content(sentence)
    echo = max((len(set(words) & set(_content(other))) / max(len(set(words)), 1) for other in earlier), default=0)
    repeated = len(_trigrams(sentence) & {trigram for other in earlier for trigram in _trigrams(other)})
    curt = max(FULL_SENTENCE - len(sentence.split()), 0)
    return ECHO * (echo**2 + 0.12 * repeated) + STUTTER * (len(words) - len(set(words))) + CURT * curt


def _content(sentence: str) -> list[str]:
    return [word for word in lexicon().content(sentence) if len(word) > 1]


def _trigrams(sentence: str) -> set[tuple[str, ...]]:
    words = [word for word in tokens(sentence) if word.isalnum()]
    return set(zip(words, words[1:], words[2:], strict=False))
