"""The pass for a model whose attention cannot be given a tree: each text is read again from its start."""

import itertools

import numpy as np
import torch
from torch import Tensor

from .eager import Spans, TorchDecoder


class PlainDecoder(TorchDecoder):
    """It needs nothing of a model but its logits, and is many times slower."""

    rows = 1

    def _logits(self, tokens: Tensor, positions: Tensor, tips: Tensor, spans: Spans) -> Tensor:
        texts = []
        for growth, _ in spans:
            new = np.array(growth.tokens)
            held, _ = growth.tree.remember(0, new, new, lambda shape: np.empty(shape, np.int64))
            texts += [held[growth.mask[tip] == 0][-self.traits.positions :] for tip in growth.tips]
        batches = (np.stack(list(alike)) for _, alike in itertools.groupby(texts, len))
        outputs = (self.model(torch.from_numpy(each).to(tokens.device), logits_to_keep=1) for each in batches)
        return torch.cat([output.logits[:, -1] for output in outputs])
