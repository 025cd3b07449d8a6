"""Examples as padded batches of token ids."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from ..realizing.weights import start_token
from .examples import Example

IGNORED = -100
LONGEST = 320  # tokens; a longer example is cut
POOL = 32  # batches whose examples are sorted by length together, to waste little on padding


@dataclass(frozen=True)
class Batch:
    """Padding is on the right, where causal attention never sees it."""

    tokens: Tensor  # (stories, length)
    targets: Tensor  # (stories, length): the next token where it is learnt, else IGNORED


def make_batches(examples: Sequence[Example], tokenizer: Any, size: int, rng: random.Random) -> list[Batch]:
    """Return the examples in batches of like length, in random order."""
    encoded = [_encode(example, tokenizer) for example in examples]
    rng.shuffle(encoded)
    batches = []
    for start in range(0, len(encoded), size * POOL):
        pool = sorted(encoded[start : start + size * POOL], key=lambda pair: len(pair[0]))
        groups = [pool[first : first + size] for first in range(0, len(pool), size)]
        rng.shuffle(groups)
        batches += [_pad(group) for group in groups]
    return batches


def _encode(example: Example, tokenizer: Any) -> tuple[Tensor, Tensor]:
    tokens, labels = [start_token(tokenizer)], [IGNORED]
    for text, learnt in example:
        ids = tokenizer.encode(text, add_special_tokens=False)
        tokens += ids
        labels += ids if learnt else [IGNORED] * len(ids)
    return torch.tensor(tokens[:-1][:LONGEST]), torch.tensor(labels[1:][:LONGEST])


def _pad(group: list[tuple[Tensor, Tensor]]) -> Batch:
    pad = torch.nn.utils.rnn.pad_sequence
    return Batch(pad([tokens for tokens, _ in group], True), pad([targets for _, targets in group], True, IGNORED))
