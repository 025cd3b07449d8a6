"""Texts that a model continues side by side, with what it has computed of each."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from transformers.cache_utils import Cache, DynamicLayer

SPARE = 24  # positions added to a cache when it is full


class _Layer(DynamicLayer):
    """Appends in place. The stock layer copies the whole cache for every token."""

    def __init__(self) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.buffers: tuple[Tensor, ...] = ()

    def hold(self, keys: Tensor, values: Tensor, length: int) -> None:
        """Take over two buffers of shape (rows, heads, capacity, width), filled up to `length`."""
        self.buffers = keys, values
        self.keys, self.values = keys[:, :, :length], values[:, :, :length]
        self.dtype, self.device, self.is_initialized = keys.dtype, keys.device, True

    def update(self, key_states: Tensor, value_states: Tensor, *args: Any, **kwargs: Any) -> tuple[Tensor, Tensor]:
        if not self.is_initialized:
            self.hold(key_states[:, :, :0], value_states[:, :, :0], 0)
        start = self.get_seq_length()
        end = start + key_states.shape[2]
        keys, values = self.buffers
        if end > keys.shape[2]:
            keys, values = (
                torch.nn.functional.pad(each, (0, 0, 0, end + SPARE - each.shape[2])) for each in self.buffers
            )
        keys[:, :, start:end], values[:, :, start:end] = key_states, value_states
        self.hold(keys, values, end)
        return keys[:, :, :end], values[:, :, :end]


class Rows:
    """Rows advance together, so a row with less to read is padded, and the mask hides the padding."""

    def __init__(self, model: Any) -> None:
        """Start with one empty row."""
        self._model = model
        self._layers = [_Layer() for _ in range(model.config.num_hidden_layers)]
        self._mask = torch.ones(1, 0, dtype=torch.bool, device=model.device)  # (rows, length)

    def feed(self, chunks: Sequence[Sequence[int]]) -> Tensor:
        """Add tokens to each row, and return the log probabilities of the next, as (rows, vocabulary) on the CPU."""
        width = max(map(len, chunks))
        tokens = torch.tensor([[-1] * (width - len(chunk)) + list(chunk) for chunk in chunks], device=self._mask.device)
        self._mask = torch.cat([self._mask, tokens >= 0], 1)
        output = self._model(
            input_ids=tokens.clamp_min(0),
            attention_mask=self._mask,
            position_ids=(self._mask.cumsum(1)[:, -width:] - 1).clamp(
                0, self._model.config.max_position_embeddings - 1
            ),
            cache=Cache(layers=list(self._layers)),
            logits_to_keep=1,
        )
        logits: Tensor = output.logits[:, -1]
        return logits.float().log_softmax(-1).cpu()

    def fork(self, rows: Sequence[int]) -> "Rows":
        """Return copies of some rows, without the positions that are padding in all of them."""
        index = torch.tensor(rows, device=self._mask.device)
        used = self._mask[index].any(0).nonzero()[:, 0]
        wanted = torch.cat([used, used.new_zeros(SPARE)])
        forked = Rows(self._model)
        forked._mask = self._mask[index][:, used]
        distinct, copies = index.unique(return_inverse=True)
        for old, new in zip(self._layers, forked._layers, strict=True):
            keys, values = (
                each.index_select(0, distinct).index_select(2, wanted).index_select(0, copies) for each in old.buffers
            )
            new.hold(keys, values, len(used))
        return forked
