"""Examples as padded batches of token ids."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from .examples import Example

IGNORED = -100
LONGEST = 320  # tokens; a longer example is cut
POOL = 32  # batches whose examples are sorted by length together, to waste little on padding


@dataclass(frozen=True)
class Batch:
    """Padding is on the right, where causal attention never sees it."""

    tokens: Tensor  # (stories, length)
    targets: Tensor  # (stories, length): the next token where it is learnt, else IGNORED
    sources: Tensor  # (stories, length): the encoder's tokens, padded with IGNORED; of length 0 without an encoder


def make_batches(
    examples: Sequence[Example], tokenizer: Any, start: list[int], size: int, rng: random.Random
) -> list[Batch]:
    """Return the examples in batches of like length, in random order. The decoder reads `start` before each."""
    encoded = [_encode(example, tokenizer, start) for example in examples]
    rng.shuffle(encoded)
    batches = []
    for at in range(0, len(encoded), size * POOL):
        pool = sorted(encoded[at : at + size * POOL], key=lambda row: (len(row[2]) // 12, len(row[0])))
        groups = [pool[first : first + size] for first in range(0, len(pool), size)]
        rng.shuffle(groups)
        batches += [_pad(group) for group in groups]
    return batches


def _encode(example: Example, tokenizer: Any, start: list[int]) -> tuple[Tensor, ...]:
    tokens, labels = list(start), [IGNORED] * len(start)
    for text, learnt in example.parts:
        ids = tokenizer.encode(text, add_special_tokens=False)
        tokens += ids
        labels += ids if learnt else [IGNORED] * len(ids)
    source = tokenizer.encode(example.source) if example.source else []
    return tuple(torch.tensor(each[:LONGEST], dtype=torch.long) for each in (tokens[:-1], labels[1:], source))


def _pad(group: list[tuple[Tensor, ...]]) -> Batch:
    columns = zip(zip(*group, strict=True), (0, IGNORED, IGNORED), strict=True)
    return Batch(*(torch.nn.utils.rnn.pad_sequence(list(rows), True, padding) for rows, padding in columns))
