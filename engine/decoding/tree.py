"""One story's candidate texts as a tree of tokens, so that what they share is computed and kept once."""

import math
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Branch = tuple[int, ...]  # a text, as the places of its tokens in the tree
Scores = NDArray[np.float32]
Result = TypeVar("Result")
# Work that asks for tokens to be read, and is sent the log probabilities of what follows. `jobs` runs many at once.
Job = Generator["Growth", Scores, Result]

CAPACITY = 384  # tokens, at first


@dataclass(frozen=True)
class Growth:
    """New tokens of one tree."""

    tree: "Tree"
    tokens: list[int]
    positions: list[int]  # of each in its own text
    tips: list[int]  # those of them whose scores are wanted
    mask: Scores  # (new tokens, all tokens): 0 where one sees the other, else minus infinity


class Tree:
    """Holds the keys and values of its tokens. `read` is the model's pass over the growths of any of its trees."""

    def __init__(self, read: Callable[[Sequence[Growth]], Sequence[Scores]], stem: Sequence[Any] = ()) -> None:
        """`stem` is what another tree's `held` returned: this one begins with its tokens, and never changes them."""
        self.read = read
        self.source: dict[int, tuple[Any, Any]] = {}  # by layer, an encoder's keys and values
        self._size: int = stem[0].shape[1] if stem else 0
        self._layers = dict(enumerate(stem))  # each an array or a tensor of (2, capacity, …), copied when it grows

    def held(self) -> list[Any]:
        """Return each layer's keys and values."""
        return [layer[:, : self._size] for layer in self._layers.values()]

    def feed(
        self, branches: Sequence[Branch], chunks: Sequence[Sequence[int]], after_each: bool = False
    ) -> Job[tuple[list[Branch], Scores]]:
        """Add tokens to each branch. Return the new branches, and the log probabilities of what follows them.

        Those are (branches, vocabulary), or with `after_each` (new tokens, vocabulary).
        """
        first, tokens = self._size, [token for chunk in chunks for token in chunk]
        mask = np.full((len(tokens), first + len(tokens)), -math.inf, np.float32)
        grown, positions = [], list[int]()
        for branch, chunk in zip(branches, chunks, strict=True):
            start, self._size = self._size, self._size + len(chunk)
            mask[start - first : self._size - first, list(branch)] = 0
            for place in range(start, self._size):
                mask[place - first : self._size - first, place] = 0
            grown.append((*branch, *range(start, self._size)))
            positions += range(len(branch), len(branch) + len(chunk))
        tips = list(range(len(tokens))) if after_each else [branch[-1] - first for branch in grown]
        return grown, (yield Growth(self, tokens, positions, tips, mask))

    def prune(self, branches: Sequence[Branch]) -> list[Branch]:
        """Forget all other tokens, and return the branches by their new places."""
        kept = sorted({place for branch in branches for place in branch})
        fixed = next((new for new, old in enumerate(kept) if new != old), len(kept))
        for layer in self._layers.values() if kept[fixed:] else ():
            layer[:, fixed : len(kept)] = layer[:, kept[fixed:]]
        self._size = len(kept)
        places = {old: new for new, old in enumerate(kept)}
        return [tuple(places[place] for place in branch) for branch in branches]

    def remember(self, layer: int, keys: Any, values: Any, empty: Callable[[tuple[int, ...]], Any]) -> tuple[Any, Any]:
        """Keep one layer's keys and values, each (new tokens, …), and return those of all tokens."""
        start, held = self._size - len(keys), self._layers.get(layer)
        if held is None or held.shape[1] < self._size:
            self._layers[layer] = empty((2, max(CAPACITY, 3 * self._size // 2), *keys.shape[1:]))
            if held is not None:
                self._layers[layer][:, :start] = held[:, :start]
            held = self._layers[layer]
        held[0, start : self._size], held[1, start : self._size] = keys, values
        return held[0, : self._size], held[1, : self._size]
