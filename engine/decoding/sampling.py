"""Samples candidate lines."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..words.sentences import is_ended
from .decoder import Numbers
from .forcing import Forcing
from .tree import Branch, Job, Scores, Tree
from .vocabulary import Vocabulary

TEMPERATURE = 0.75
TOP_K = 40
GROUP = 32  # tokens


@dataclass(frozen=True)
class Line:
    """`branch` holds the line but for `last`, the token that ended it."""

    parent: int  # which of the given branches it continues
    branch: Branch
    last: int
    text: str
    likelihood: float  # the model's own mean log probability of a token, before any steering


@dataclass
class Row:
    """A line that is being written."""

    parent: int
    at: int  # which of the last pass's branches it is on; rows that have written the same share one
    forcing: Forcing | None
    written: tuple[int, ...] = ()
    total: float = 0.0


@dataclass(frozen=True)
class Sampler:
    """Draws for one story, from its own generator. In prose, a line is a sentence and ends with its stop."""

    vocabulary: Vocabulary
    generator: np.random.Generator
    temperature: float = TEMPERATURE
    is_prose: bool = False
    # Given the tokens written and the likeliest next ones, what to take from the log probability of each.
    penalties: Callable[[Sequence[int], Sequence[int]], list[float]] | None = None

    def lines(
        self,
        tree: Tree,
        start: tuple[list[Branch], Scores],
        parents: Sequence[int],
        longest: int,
        forcings: Sequence[Forcing] = (),
        is_enough: Callable[[Line], bool] = lambda line: False,
    ) -> Job[list[Line]]:
        """Return the lines that end within `longest` tokens, one drawn after each parent, or stop at `is_enough`.

        `start` is what `tree.feed` returned.
        """
        branches, scores = start
        rows = [Row(parent, parent, forcings[row] if forcings else None) for row, parent in enumerate(parents)]
        lines = []
        for left in reversed(range(longest)):
            steps: dict[tuple[int, int], int] = {}
            going = []
            for row, token, score in zip(rows, *self._draw(rows, scores), strict=True):
                row.total += score
                if (text := self._ended(row, token)) is not None:
                    last = self.vocabulary.bare(token) if self.is_prose else self.vocabulary.end
                    lines.append(Line(row.parent, branches[row.at], last, text, row.total / (len(row.written) + 1)))
                    if is_enough(lines[-1]):
                        return lines
                else:
                    row.written, row.at = (*row.written, token), steps.setdefault((row.at, token), len(steps))
                    going.append(row)
            if not (rows := going) or not left:
                break
            branches, scores = yield from tree.feed([branches[at] for at, _ in steps], [[token] for _, token in steps])
        return lines

    def _ended(self, row: Row, token: int) -> str | None:
        """Return the row's text if this token ends it."""
        vocabulary = self.vocabulary
        if not self.is_prose:
            return vocabulary.decode(row.written).strip() if token in vocabulary.ends else None
        if not vocabulary.texts[token].endswith(tuple('.!?"”\n')):
            return None
        text = vocabulary.decode([*row.written, token])
        is_done = text.endswith("\n") or (not row.forcing.owed if row.forcing else is_ended(text.strip()))
        return text.strip() if is_done else None

    def _draw(self, rows: list[Row], scores: Scores) -> tuple[list[int], list[float]]:
        """Return each row's next token, with its log probability."""
        at = np.array([row.at for row in rows])
        if rows[0].forcing:
            steered = scores[at]  # a keyword may be spelt with any token
            for row, own in zip(rows, steered, strict=True):
                if row.forcing:
                    row.forcing.steer(own, list(row.written))
            best, candidates = likeliest(steered)
        else:
            banned = self.vocabulary.not_prose if self.is_prose else self.vocabulary.not_line
            best, candidates = likeliest(scores + banned)
            if self.penalties:
                for branch, row in {row.at: row for row in rows}.items():
                    best[branch] -= self.penalties(row.written, candidates[branch].tolist())
            best, candidates = best[at], candidates[at]
        tokens = self.pick(best, candidates)
        return tokens.tolist(), scores[at, tokens].tolist()

    def pick(self, scores: Scores, candidates: Numbers) -> Numbers:
        """Return one of each row's candidates, drawn by their scores."""
        drawn = (scores / self.temperature + self.generator.gumbel(size=scores.shape)).argmax(1)
        tokens: Numbers = candidates[np.arange(len(candidates)), drawn]
        return tokens


def likeliest(scores: Scores, count: int = TOP_K) -> tuple[Scores, Numbers]:
    """Return each row's best scores, in order, and their tokens.

    They all lie in the groups of tokens with the best maxima, so only those are sorted.
    """
    rows, size = scores.shape
    tokens = np.tile(np.arange(size - size % GROUP if size > GROUP * count else 0, size), (rows, 1))
    if groups := (size - tokens.shape[1]) // GROUP:
        best = scores[:, : groups * GROUP].reshape(rows, GROUP, groups).max(1).argpartition(-count)[:, -count:]
        tokens = np.hstack([tokens, (best[..., None] + groups * np.arange(GROUP)).reshape(rows, -1)])
    every = np.arange(rows)[:, None]
    tokens = tokens[every, scores[every, tokens].argsort()[:, : -count - 1 : -1]]
    return scores[every, tokens], tokens
