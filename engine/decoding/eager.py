"""The pass in torch: for CUDA, for BART, and for the architectures that are not compiled."""

import copy
from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

import torch
import transformers
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from .decoder import Decoder, Numbers
from .tree import Growth, Scores, Tree
from .weights import traits_of

ATTENTION = "talegraph-tree"
CUDA_ROWS = 768

Spans = Sequence[tuple[Growth, slice]]


def _attend(
    module: Any, query: Tensor, keys: Tensor, values: Tensor, mask: None, spans: Spans = (), **options: Any
) -> tuple[Tensor, None]:
    shared: dict[str, Any] = {"scale": options.get("scaling"), "enable_gqa": query.shape[1] != keys.shape[1]}
    if not spans:  # a plain pass over one text
        output = scaled_dot_product_attention(query, keys, values, is_causal=module.is_causal, **shared)
        return output.transpose(1, 2), None
    outputs, new_keys, new_values = [], keys[0].transpose(0, 1), values[0].transpose(0, 1)  # (tokens, heads, width)
    for growth, own in spans:
        if module.is_causal:
            held = growth.tree.remember(module.layer_idx, new_keys[own], new_values[own], keys.new_empty)
            all_keys, all_values = (each.transpose(0, 1)[None] for each in held)
            seen = torch.from_numpy(growth.mask).to(query)
            output = scaled_dot_product_attention(query[:, :, own], all_keys, all_values, seen, **shared)
        else:
            output = scaled_dot_product_attention(query[:, :, own], *growth.tree.source[module.layer_idx], **shared)
        outputs.append(output.transpose(1, 2))
    return torch.cat(outputs, 1), None  # (1, tokens, heads, width)


transformers.AttentionInterface.register(ATTENTION, _attend)


class TorchDecoder(Decoder):
    """A model of transformers."""

    def __init__(self, model: Any, tokenizer: Any) -> None:
        super().__init__(copy.deepcopy(tokenizer.backend_tokenizer), traits_of(model, tokenizer))
        self.model = model
        if model.device.type == "cuda" and self.rows > 1:
            self.rows = CUDA_ROWS

    def read(self, growths: Sequence[Growth]) -> Sequence[Scores]:
        """A pass that does not fit the GPU is made in halves."""
        try:
            return super().read(growths)
        except torch.OutOfMemoryError as error:
            if len(growths) == 1:
                raise MemoryError("the GPU's memory is full: give fewer --drafts, or --device cpu") from error
        return [*self.read(growths[: len(growths) // 2]), *self.read(growths[len(growths) // 2 :])]

    def free_memory(self) -> int:
        if self.model.device.type == "cuda":
            return torch.cuda.mem_get_info(self.model.device)[0]
        return super().free_memory()

    @torch.no_grad()
    def _scores(self, tokens: Numbers, positions: Numbers, tips: Numbers, spans: Spans) -> Scores:
        ids, places, wanted = (torch.from_numpy(each).to(self.model.device) for each in (tokens, positions, tips))
        return self._logits(ids[None], places, wanted, spans).float().log_softmax(-1).cpu().numpy()

    @abstractmethod
    def _logits(self, tokens: Tensor, positions: Tensor, tips: Tensor, spans: Spans) -> Tensor:
        """Return (tips, vocabulary)."""


class EagerDecoder(TorchDecoder):
    """A causal model, with our attention in place of its own."""

    def __init__(self, model: Any, tokenizer: Any) -> None:
        super().__init__(model, tokenizer)
        model.config._attn_implementation = ATTENTION

    def _logits(self, tokens: Tensor, positions: Tensor, tips: Tensor, spans: Spans) -> Tensor:
        output = self.model(tokens, position_ids=positions[None], use_cache=False, logits_to_keep=tips, spans=spans)
        logits: Tensor = output.logits[0]
        return logits


class BartDecoder(EagerDecoder):
    """Its layers are called from here, since transformers gives BART's decoder no way to set positions."""

    def __init__(self, model: Any, tokenizer: Any) -> None:
        super().__init__(model, tokenizer)
        self._framing = tokenizer

    def tree(self, source: str, longest: int) -> Tree:
        """Return an empty tree whose texts answer the first `longest` tokens of a source."""
        tokens = self._framing(source, truncation=True, max_length=longest, return_tensors="pt").input_ids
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

    def _logits(self, tokens: Tensor, positions: Tensor, tips: Tensor, spans: Spans) -> Tensor:
        body = self.model.model.decoder
        hidden = body.layernorm_embedding(body.embed_tokens(tokens) + body.embed_positions(tokens, 0, positions))
        for layer in body.layers:
            # A layer attends across only if it is given a source. This one is ignored for each tree's own.
            hidden = layer(hidden, None, hidden[:, :1], spans=spans)
        logits: Tensor = self.model.lm_head(hidden[0, tips]) + self.model.final_logits_bias
        return logits
