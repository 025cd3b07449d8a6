"""What the decoder needs to know of a tokenizer's tokens."""

import math
import re
from collections.abc import Sequence

import numpy as np

from .decoder import Decoder
from .tree import Scores

# Our texts go on from others, but some tokenizers add a space before a text's first word, and drop it again.
ANCHOR = "§"


class Vocabulary:
    """Each mask is minus infinity for the tokens of a kind, and 0 for the rest. `end` is the sign that ends a line."""

    def __init__(self, decoder: Decoder, end: str = "\n") -> None:
        self._tokenizer = decoder.tokenizer
        self._anchor: list[int] = self._tokenizer.encode(ANCHOR, add_special_tokens=False).ids
        self._skipped = len(self._tokenizer.decode(self._anchor))
        anchored = self._tokenizer.decode_batch([[*self._anchor, token] for token in range(decoder.traits.size)])
        self.texts = [text[self._skipped :] for text in anchored]  # special tokens decode to nothing
        self.end, self.full_stop = self.encode(end)[-1], self.encode(".")[-1]
        self.ends = {self.end}
        if end == "\n":
            self.ends |= {*decoder.traits.stops, *np.flatnonzero(self._mask(r"^\W*\n")).tolist()}
        self.not_prose = self._mask(r"^$|[\x00-\x1f\x7f]|\s$")
        self.not_line = self.not_prose.copy()
        self.not_line[list(self.ends)] = 0
        # Some tokens hold a stop and the line's end. Without them, a model that wants to stop must ramble on.
        self.not_prose[np.flatnonzero(self._mask(r'^[.!?]?["”]?(?<=.)\n+\Z'))] = 0
        self.not_plain = self._mask(r"^(?!(,|'s|'t| ?[A-Za-z]+)\Z)")
        self.inside_word = self._mask(r"^\w")

    def encode(self, text: str) -> list[int]:
        tokens: list[int] = self._tokenizer.encode(ANCHOR + text, add_special_tokens=False).ids
        if tokens[: len(self._anchor)] == self._anchor:
            return tokens[len(self._anchor) :]
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def bare(self, token: int) -> int:
        """Return the token without any line end that it holds."""
        text = self.texts[token]
        return self.encode(text.rstrip())[-1] if text.endswith("\n") else token

    def decode(self, tokens: Sequence[int]) -> str:
        return str(self._tokenizer.decode([*self._anchor, *tokens]))[self._skipped :]

    def _mask(self, pattern: str) -> Scores:
        found = np.fromiter(map(bool, map(re.compile(pattern).search, self.texts)), bool)
        return np.where(found, np.float32(-math.inf), np.float32(0))
