"""Draws a prompted model towards the words of its plan, wherever it finds them fairly likely anyway."""

from collections.abc import Sequence

from ..decoding.vocabulary import Vocabulary
from ..words.lexicon import lexicon
from ..words.mentions import mentions
from .brief import Brief
from .ranking import Draft
from .telling import find_sentence

LURE = 2.0  # added to the log probability of a word's first token


class Luring:
    """For the sentence after those of the drafts."""

    def __init__(self, drafts: Sequence[Draft], brief: Brief, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._owed = [_planned(draft, brief) for draft in drafts]
        self._starts = {
            word: {vocabulary.encode(f" {form}")[0] for form in lexicon().inflections(word)}
            for words in self._owed
            for word in words
        }

    def __call__(self, parent: int, written: Sequence[int], candidates: Sequence[int]) -> list[float]:
        """Return the penalty of each candidate for the next token."""
        text = self._vocabulary.decode(written)
        lured = {token for word in self._owed[parent] if not mentions(text, word) for token in self._starts[word]}
        return [-LURE * (token in lured) for token in candidates]


def _planned(draft: Draft, brief: Brief) -> list[str]:
    """Return the words of the latest triple that is due and not told. Nothing is due in the last sentence."""
    written, last = len(draft.sentences), brief.length - 1
    due = brief.triples[: 1 + written * len(brief.triples) // last] if written < last else ()
    untold = [triple for triple in due if find_sentence(triple, draft.sentences) is None]
    return [word for triple in untold[-1:] for word in lexicon().content(f"{triple.verb} {triple.object}")]
