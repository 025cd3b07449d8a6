"""What the decoder needs to know of a tokenizer's tokens."""

import re
from typing import Any

import torch
from torch import Tensor


class Vocabulary:
    """Each mask is true for the tokens of a kind. `end` is the sign that ends a line."""

    def __init__(self, tokenizer: Any, size: int, end: str = "\n") -> None:
        self._tokenizer = tokenizer
        texts = tokenizer.backend_tokenizer.decode_batch([[token] for token in range(size)], skip_special_tokens=True)
        self.texts: list[str] = texts
        self.end = self.encode(end)[-1]
        self.full_stop = texts.index(".")
        # Special tokens decode to nothing.
        self.never = _mask(texts, r"^$|[\x00-\x1f\x7f]|\s$")
        self.never[self.end] = False
        self.not_plain = ~_mask(texts, r"^(,|'s|'t| ?[A-Za-z]+)\Z")
        self.inside_word = _mask(texts, r"^\w")

    def encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False))

    def decode(self, tokens: list[int]) -> str:
        return str(self._tokenizer.backend_tokenizer.decode(tokens))


def _mask(texts: list[str], pattern: str) -> Tensor:
    search = re.compile(pattern).search
    return torch.tensor([search(text) is not None for text in texts])
