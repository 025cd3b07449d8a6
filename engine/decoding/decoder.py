"""One pass of a model over the new tokens of many trees, packed into a single row with no padding."""

import itertools
from collections.abc import Sequence
from typing import Any

import torch
import transformers
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from .memory import keep_freed_memory
from .tree import Growth, Tree
from .weights import start_tokens

ATTENTION = "talegraph-tree"


def _attend(
    module: Any, query: Tensor, keys: Tensor, values: Tensor, mask: None, growths: Sequence[Growth] = (), **options: Any
) -> tuple[Tensor, None]:
    """Let each tree attend to itself alone, so that a story does not depend on those beside it."""
    shared: dict[str, Any] = {"scale": options.get("scaling"), "enable_gqa": query.shape[1] != keys.shape[1]}
    if not growths:  # a plain pass over one text
        output = scaled_dot_product_attention(query, keys, values, is_causal=module.is_causal, **shared)
        return output.transpose(1, 2), None
    start, outputs = 0, []
    for growth in growths:
        own = slice(start, start := start + len(growth.tokens))
        if module.is_causal:
            seen = growth.tree.remember(module.layer_idx, keys[:, :, own], values[:, :, own])
            output = scaled_dot_product_attention(query[:, :, own], *seen, growth.mask.to(query), **shared)
        else:
            output = scaled_dot_product_attention(query[:, :, own], *growth.tree.source[module.layer_idx], **shared)
        outputs.append(output.transpose(1, 2))
    return torch.cat(outputs, 1), None  # (1, tokens, heads, width)


transformers.AttentionInterface.register(ATTENTION, _attend)


class Decoder:
    """A causal model. Its texts begin with `start`."""

    def __init__(self, model: Any, tokenizer: Any) -> None:
        self.model, self.tokenizer = model, tokenizer
        self.start = start_tokens(model, tokenizer)
        model.config._attn_implementation = ATTENTION
        keep_freed_memory()

    def read(self, growths: Sequence[Growth]) -> Sequence[Tensor]:
        """Return for each growth the log probabilities after its tips, on the CPU."""
        starts = itertools.accumulate((len(growth.tokens) for growth in growths), initial=0)
        columns = (
            [token for growth in growths for token in growth.tokens],
            [position for growth in growths for position in growth.positions],
            [start + tip for start, growth in zip(starts, growths, strict=False) for tip in growth.tips],
        )
        tokens, positions, tips = (torch.tensor(column, device=self.model.device) for column in columns)
        positions.clamp_max_(self.model.config.max_position_embeddings - 1)
        scores = self._logits(tokens[None], positions, tips, growths).float().log_softmax(-1).cpu()
        return list(scores.split([len(growth.tips) for growth in growths]))

    def _logits(self, tokens: Tensor, positions: Tensor, tips: Tensor, growths: Sequence[Growth]) -> Tensor:
        output = self.model(tokens, position_ids=positions[None], use_cache=False, logits_to_keep=tips, growths=growths)
        logits: Tensor = output.logits[0]
        return logits


class BartDecoder(Decoder):
    """Its layers are called from here, since transformers gives BART's decoder no way to set positions."""

    def tree(self, source: str, longest: int) -> Tree:
        """Return an empty tree whose texts answer the first `longest` tokens of a source."""
        tokens = self.tokenizer(source, truncation=True, max_length=longest, return_tensors="pt").input_ids
        encoded = self.model.model.encoder(tokens.to(self.model.device)).last_hidden_state  # (1, tokens, width)
        tree = Tree(self.read)
        for index, layer in enumerate(self.model.model.decoder.layers):
            across = layer.encoder_attn
            keys, values = (
                project(encoded).unflatten(-1, (-1, across.head_dim)).transpose(1, 2).contiguous()
                for project in (across.k_proj, across.v_proj)
            )
            tree.source[index] = keys, values
        return tree

    def _logits(self, tokens: Tensor, positions: Tensor, tips: Tensor, growths: Sequence[Growth]) -> Tensor:
        body = self.model.model.decoder
        hidden = body.layernorm_embedding(body.embed_tokens(tokens) + body.embed_positions(tokens, 0, positions))
        for layer in body.layers:
            # A layer attends across only if it is given a source. This one is ignored for each tree's own.
            hidden = layer(hidden, None, hidden[:, :1], growths=growths)
        logits: Tensor = self.model.lm_head(hidden[0, tips]) + self.model.final_logits_bias
        return logits
