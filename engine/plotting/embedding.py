"""Sentence-BERT vectors of short phrases."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from tqdm import tqdm

from ..decoding.weights import load_base

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
BATCH = 128
LONGEST = 64  # tokens
REMEMBERED = 100_000  # phrases, at 1.5 kB each

Vectors = NDArray[np.float32]


class Embedder:
    """The model's documented pooling: the mean of the token vectors, scaled to length 1."""

    def __init__(self) -> None:
        # Always on the CPU, so that a schema is the same on every device.
        self._model, self._tokenizer = load_base(MODEL, "cpu", "bidirectional")
        self._known: dict[str, Vectors] = {}

    def __call__(self, phrases: Sequence[str]) -> Vectors:
        """Return (phrases, width)."""
        if len(self._known) > REMEMBERED:
            self._known.clear()
        missing = sorted({phrase for phrase in phrases if phrase not in self._known}, key=lambda p: (len(p), p))
        for start in tqdm(range(0, len(missing), BATCH), "Embedding", unit="batch", delay=2):
            batch = missing[start : start + BATCH]
            self._known.update(zip(batch, self._encode(batch), strict=True))
        return np.array([self._known[phrase] for phrase in phrases], np.float32).reshape(
            len(phrases), self._model.config.hidden_size
        )

    @torch.inference_mode()
    def _encode(self, phrases: list[str]) -> Vectors:
        inputs = self._tokenizer(phrases, padding=True, truncation=True, max_length=LONGEST, return_tensors="pt")
        hidden = self._model(**inputs).last_hidden_state  # (phrases, tokens, width)
        return torch.nn.functional.normalize((hidden * inputs.attention_mask[..., None]).sum(1)).numpy()
