"""Samples one line for each row."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from .forcing import Forcing
from .rows import Rows
from .vocabulary import Vocabulary

TEMPERATURE = 0.75
TOP_K = 40


@dataclass(frozen=True)
class Line:
    """The row has read the line, but not the newline that ended it."""

    row: int
    text: str
    likelihood: float  # the model's own mean log probability of a token, before any steering


def sample_lines(
    rows: Rows,
    scores: Tensor,
    vocabulary: Vocabulary,
    generator: torch.Generator,
    longest: int,
    forcings: Sequence[Forcing] = (),
) -> Iterator[Line]:
    """Yield the lines as they end, within `longest` tokens. `scores` are the log probabilities of each row's first."""
    written: list[list[int]] = [[] for _ in scores]
    totals = torch.zeros(len(scores))
    ended: set[int] = set()
    for _ in range(longest):
        steered = scores.masked_fill(vocabulary.never, -math.inf)  # (rows, vocabulary)
        for row, forcing in enumerate(forcings):
            if row not in ended:
                steered[row] = scores[row]  # a keyword may be spelt with any token
                forcing.steer(steered[row], written[row])
        best, candidates = steered.topk(TOP_K)
        drawn = torch.multinomial((best / TEMPERATURE).softmax(-1), 1, generator=generator)
        tokens = candidates.gather(1, drawn)  # (rows, 1)
        totals += scores.gather(1, tokens)[:, 0]
        for row, token in enumerate(tokens[:, 0].tolist()):
            if row not in ended and token == vocabulary.newline:
                ended.add(row)
                yield Line(row, vocabulary.decode(written[row]).strip(), totals[row].item() / (len(written[row]) + 1))
            elif row not in ended:
                written[row].append(token)
        if len(ended) == len(written):
            return
        scores = rows.feed([[] if row in ended else line[-1:] for row, line in enumerate(written)])
