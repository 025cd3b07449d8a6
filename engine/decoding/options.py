"""Chooses among given texts, without reading more than a few of them to their end."""

import math
import os
from collections.abc import Sequence

from .tree import Branch, Job, Tree
from .vocabulary import Vocabulary

WIDTH = 4  # beginnings that are read on in one pass


class Chooser:
    """Grows one text, from a branch of a tree and the tokens after it."""

    def __init__(self, tree: Tree, branch: Branch, unread: list[int], vocabulary: Vocabulary) -> None:
        self._tree, self._branch, self._unread, self._vocabulary = tree, branch, unread, vocabulary

    def add(self, text: str) -> None:
        self._unread = self._unread + self._vocabulary.encode(text)

    def choose(
        self, cue: str, texts: Sequence[str], priors: Sequence[float], floor: float = -math.inf
    ) -> Job[int | None]:
        """Return the text with the best sum of prior and log probability after the cue, and add both to its own.

        If none reaches `floor`, it adds nothing and returns None.
        """
        if not texts:
            return None
        options = [tuple(self._vocabulary.encode(f" {text}")) for text in texts]
        alive, best = list(range(len(options))), None
        before = len(self._branch) + len(self._unread)
        # What all begin with is read in one go.
        shared = tuple(os.path.commonprefix([option[:-1] for option in options]))  # noqa: RUF071 (they are no paths)
        chunk = [*self._unread, *self._vocabulary.encode(cue), *shared]
        branches, scores = yield from self._tree.feed([self._branch], [chunk], after_each=True)
        common = sum(float(row[token]) for row, token in zip(scores[-1 - len(shared) :], shared, strict=False))
        totals, scores = [prior + common for prior in priors], scores[-1:]
        self._branch, self._unread = branches[0][:before], []
        rows, depth = {shared: 0}, len(shared)
        while True:
            for at in alive:
                totals[at] += float(scores[rows[options[at][:depth]], options[at][depth]])
                if len(options[at]) == depth + 1 and totals[at] > floor:
                    best, floor = (at, branches[rows[options[at][:depth]]]), totals[at]
            depth += 1
            alive = sorted((at for at in alive if totals[at] > floor), key=lambda at: -totals[at])
            if not (starts := list(dict.fromkeys(options[at][:depth] for at in alive))[:WIDTH]):
                break
            parents, tokens = [branches[rows[start[:-1]]] for start in starts], [start[-1:] for start in starts]
            branches, scores = yield from self._tree.feed(parents, tokens)
            rows = {start: row for row, start in enumerate(starts)}
            alive = [at for at in alive if options[at][:depth] in rows]
        if best:
            self._branch, self._unread = best[1], [options[best[0]][-1]]
        return best[0] if best else None
