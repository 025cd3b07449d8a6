"""One pass of a model over the new tokens of many trees, packed into a single row with no padding."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import psutil
from numpy.typing import NDArray
from tokenizers import Tokenizer

from .jobs import run_job
from .memory import keep_freed_memory
from .tree import Growth, Scores, Tree

Numbers = NDArray[np.int64]


@dataclass(frozen=True)
class Traits:
    """What the loop needs to know of a model."""

    size: int  # of its vocabulary
    positions: int
    start: list[int]  # the tokens before any text
    chat: list[list[int]]  # for a chat model, those before and after a user's message, and between a reply and the next
    stops: list[int]  # those that end its turn
    token_bytes: int  # the memory for one token's keys and values


class Decoder(ABC):
    """`rows` is how many candidates a pass needs in order to keep the device busy."""

    rows = 72

    def __init__(self, tokenizer: Tokenizer, traits: Traits) -> None:
        self.tokenizer, self.traits = tokenizer, traits
        tokenizer.encode_special_tokens = True  # one in a user's text is plain text
        tokenizer.no_truncation()
        tokenizer.no_padding()
        keep_freed_memory()

    def read(self, growths: Sequence[Growth]) -> Sequence[Scores]:
        """Return for each growth the log probabilities after its tips."""
        ends = list(itertools.accumulate((len(growth.tokens) for growth in growths), initial=0))
        if ends[-1] > self.traits.positions and (half := len(growths) // 2):  # a rotary kernel takes no longer row
            return [*self.read(growths[:half]), *self.read(growths[half:])]
        spans = list(zip(growths, itertools.starmap(slice, itertools.pairwise(ends)), strict=True))
        tokens = np.array([token for growth in growths for token in growth.tokens], np.int64)
        positions = np.array([position for growth in growths for position in growth.positions], np.int64)
        tips = np.array([own.start + tip for growth, own in spans for tip in growth.tips], np.int64)
        scores = self._scores(tokens, positions.clip(max=self.traits.positions - 1), tips, spans)
        return np.split(scores, list(itertools.accumulate(len(growth.tips) for growth in growths[:-1])))

    def stem(self, tokens: list[int]) -> list[Any]:
        """Return the keys and values of a text that many trees begin with."""
        run_job((tree := Tree(self.read)).feed([()], [tokens]))
        return tree.held()

    def free_memory(self) -> int:
        """Return the bytes that are left on its device."""
        return psutil.virtual_memory().available

    @abstractmethod
    def _scores(self, tokens: Numbers, positions: Numbers, tips: Numbers, spans: list[tuple[Growth, slice]]) -> Scores:
        """Let each tree attend to itself alone, so that a story does not depend on those beside it."""
