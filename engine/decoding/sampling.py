"""Samples candidate lines."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from .forcing import Forcing
from .tree import Branch, Job, Tree
from .vocabulary import Vocabulary

TEMPERATURE = 0.75
TOP_K = 40


@dataclass(frozen=True)
class Line:
    """`branch` holds the line, but not the sign that ended it."""

    parent: int  # which of the given branches it continues
    branch: Branch
    text: str
    likelihood: float  # the model's own mean log probability of a token, before any steering


@dataclass
class _Row:
    parent: int
    at: int  # which of the last pass's branches it is on; rows that have written the same share one
    forcing: Forcing | None
    written: tuple[int, ...] = ()
    total: float = 0.0


@dataclass(frozen=True)
class Sampler:
    """Draws for one story, from its own generator."""

    vocabulary: Vocabulary
    generator: torch.Generator
    temperature: float = TEMPERATURE
    # Given the tokens written and the likeliest next ones, what to take from the log probability of each.
    penalties: Callable[[Sequence[int], Sequence[int]], list[float]] | None = None

    def lines(
        self,
        tree: Tree,
        start: tuple[list[Branch], Tensor],
        parents: Sequence[int],
        longest: int,
        forcings: Sequence[Forcing] = (),
        is_enough: Callable[[Line], bool] = lambda line: False,
    ) -> Job[list[Line]]:
        """Return the lines that end within `longest` tokens, one drawn after each parent, or stop at `is_enough`.

        `start` is what `tree.feed` returned.
        """
        branches, scores = start
        rows = [_Row(parent, parent, forcings[row] if forcings else None) for row, parent in enumerate(parents)]
        lines = []
        for _ in range(longest):
            steps: dict[tuple[int, int], int] = {}
            going = []
            for row, token, score in zip(rows, *self._draw(rows, scores), strict=True):
                row.total += score
                if token == self.vocabulary.end:
                    text = self.vocabulary.decode(list(row.written)).strip()
                    lines.append(Line(row.parent, branches[row.at], text, row.total / (len(row.written) + 1)))
                    if is_enough(lines[-1]):
                        return lines
                else:
                    row.written, row.at = (*row.written, token), steps.setdefault((row.at, token), len(steps))
                    going.append(row)
            if not (rows := going):
                break
            branches, scores = yield from tree.feed([branches[at] for at, _ in steps], [[token] for _, token in steps])
        return lines

    def _draw(self, rows: list[_Row], scores: Tensor) -> tuple[list[int], list[float]]:
        """Return each row's next token, with its log probability."""
        at = torch.tensor([row.at for row in rows])
        if rows[0].forcing:
            steered = scores[at]  # a keyword may be spelt with any token
            for row, own in zip(rows, steered, strict=True):
                if row.forcing:
                    row.forcing.steer(own, list(row.written))
            best, candidates = steered.topk(TOP_K)
        else:
            best, candidates = scores.masked_fill(self.vocabulary.never, -math.inf).topk(TOP_K)
            if self.penalties:
                for branch, written in {row.at: row.written for row in rows}.items():
                    best[branch] -= torch.tensor(self.penalties(written, candidates[branch].tolist()))
            best, candidates = best[at], candidates[at]
        drawn = torch.multinomial((best / self.temperature).softmax(-1), 1, generator=self.generator)
        tokens = candidates.gather(1, drawn)[:, 0]
        return tokens.tolist(), scores[at, tokens].tolist()
