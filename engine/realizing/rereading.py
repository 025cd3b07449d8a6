"""The realizer's opinion of candidate sentences when it cannot see the plot.

Under the event "be a beautiful house" it finds "Bob was a beautiful house" likely, since it has learnt to copy.
"""

import itertools
from collections.abc import Sequence

from ..decoding.tree import Branch, Job, Tree
from ..decoding.vocabulary import Vocabulary


class Rereading:
    """Follows one story. `opening` is the prompt with no plot, up to the end of the first sentence."""

    def __init__(self, tree: Tree, vocabulary: Vocabulary, opening: list[int]) -> None:
        self._tree, self._vocabulary, self._unread = tree, vocabulary, opening
        self._branches: list[Branch] = [()]

    def likelihoods(self, cue: str, sentences: Sequence[str]) -> Job[list[float]]:
        """Return each sentence's mean log probability of a token, as the story's next."""
        chunks = [self._vocabulary.encode(f" {sentence}") for sentence in sentences]
        stem, first = yield from self._tree.feed(self._branches, [self._unread + self._vocabulary.encode(cue)])
        self._branches, scores = yield from self._tree.feed(stem * len(chunks), chunks, after_each=True)
        starts = itertools.accumulate(map(len, chunks), initial=0)
        totals = (
            first[0, chunk[0]] + scores[range(start, start + len(chunk)), [*chunk[1:], self._vocabulary.end]].sum()
            for start, chunk in zip(starts, chunks, strict=False)
        )
        return [total.item() / (len(chunk) + 1) for total, chunk in zip(totals, chunks, strict=True)]

    def keep(self, chosen: int) -> None:
        """Go on from one of the last sentences."""
        self._branches, self._unread = self._tree.prune([self._branches[chosen]]), [self._vocabulary.end]
