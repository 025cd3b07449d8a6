"""The realizer's opinion of candidate sentences when it cannot see the plot.

Under the event "be a beautiful house" it finds "Bob was a beautiful house" likely, since it has learnt to copy.
"""

import itertools
from collections.abc import Sequence

from ..decoding.tree import Job
from .brief import Brief
from .writer import Writer


class Rereading:
    """Follows one story of `length` sentences, from its first."""

    def __init__(self, writer: Writer, first: str, length: int) -> None:
        self._writer, self._length = writer, length
        self._tree, stem, unread = writer.begin(Brief())
        self._branches, self._unread = [stem], unread + writer.cue(0, length, ()) + writer.line(first)
        self._lines: list[list[int]] = []

    def likelihoods(self, index: int, sentences: Sequence[str]) -> Job[list[float]]:
        """Return each sentence's mean log probability of a token, as the story's next."""
        self._lines, cue = list(map(self._writer.line, sentences)), self._writer.cue(index, self._length, ())
        chunks = [line[:-1] for line in self._lines]
        stem, first = yield from self._tree.feed(self._branches, [self._unread + cue])
        self._branches, scores = yield from self._tree.feed(stem * len(chunks), chunks, after_each=True)
        starts = itertools.accumulate(map(len, chunks), initial=0)
        return [
            float(first[0, line[0]] + scores[range(start, start + len(line) - 1), line[1:]].sum()) / len(line)
            for start, line in zip(starts, self._lines, strict=False)
        ]

    def keep(self, chosen: int) -> None:
        """Go on from one of the last sentences."""
        self._branches, self._unread = self._tree.prune([self._branches[chosen]]), self._lines[chosen][-1:]
