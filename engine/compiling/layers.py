"""The two families of models that are compiled, each as the same few stages."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
import torch
from onnx import TensorProto
from torch import Tensor, nn

from ..decoding.int8 import matrix_of
from .graph import Builder
from .products import Linear, product

# Channels that stay in floating point.
EXACT_IN_FEED_FORWARD = 16  # at its end, a few tokens have thousands of times the usual values
EXACT_IN_HEAD = 8


class Layers(ABC):
    """Each stage takes and returns names of (1, tokens, width) values. `samples` are inputs of each linear layer."""

    names: tuple[str, str, str]  # of the blocks, a block's attention, and the last norm
    turned: int  # channels that are mixed before a product

    def __init__(self, model: Any, samples: dict[nn.Module, Tensor], build: Builder, positions: int) -> None:
        self.model, self.body, self.build = model, model.base_model, build
        self.blocks = getattr(self.body, self.names[0])
        self._samples, self._positions = samples, positions

    @abstractmethod
    def embed(self) -> str:
        """Return the vectors of the input "tokens"."""

    @abstractmethod
    def project(self, block: Any, hidden: str) -> list[str]:
        """Return the queries, keys and values."""

    @abstractmethod
    def finish(self, block: Any, hidden: str, mixed: str) -> str:
        """Return the block's output, given what attention made of the values."""

    def attend(self) -> str:
        """Return what the inputs "query", "keys", "values" and "mask" give."""
        heads, scale = self.model.config.num_attention_heads, getattr(self.blocks[0], self.names[1]).scaling
        shape = {"q_num_heads": heads, "kv_num_heads": getattr(self.model.config, "num_key_value_heads", heads)}
        return self.build.op("Attention", "query", "keys", "values", "mask", scale=scale, **shape)

    def scores(self, hidden: str) -> str:
        """Return log probabilities."""
        head = self.model.get_output_embeddings()
        layer = _joined(head)
        layer.weight.sub_(layer.weight.mean(0))  # what all tokens share shifts every logit alike
        layer.weight.div_(getattr(self.model.config, "logits_scaling", 1))
        logits = self._normed(getattr(self.body, self.names[2]), hidden, layer, head, EXACT_IN_HEAD)
        return self.build.op("LogSoftmax", logits, axis=-1)

    def _normed(self, norm: Any, x: str, layer: Linear, like: nn.Module, exact: int = 0) -> str:
        """Apply a norm and then a layer, whose inputs are like those of a module. The norm evens them at no cost."""
        factors, layer = layer.evened(self._samples[like], exact)
        if isinstance(norm, nn.LayerNorm):
            x = self.build.op("LayerNormalization", x, norm.weight * factors, norm.bias * factors, epsilon=norm.eps)
        else:
            x = self.build.op("RMSNormalization", x, norm.weight * factors, epsilon=norm.variance_epsilon)
        return product(self.build, x, layer, self.turned)

    def _added(self, hidden: str, x: str, layer: Linear) -> str:
        share = torch.tensor([getattr(self.model.config, "residual_multiplier", 1.0)])
        return self.build.op("Add", hidden, product(self.build, x, layer.scaled(share), self.turned))

    def _look_up(self, table: nn.Embedding, index: str) -> str:
        return self.build.op("Cast", self.build.op("Gather", table.weight.half(), index), to=TensorProto.FLOAT)


class Gpt2(Layers):
    """Its channels are even enough without mixing."""

    names, turned = ("h", "attn", "ln_f"), 1

    def embed(self) -> str:
        return self.build.op("Add", self._look_up(self.body.wte, "tokens"), self._look_up(self.body.wpe, "positions"))

    def project(self, block: Any, hidden: str) -> list[str]:
        joined = self._normed(block.ln_1, hidden, _joined(block.attn.c_attn), block.attn.c_attn)
        return self.build.ops("Split", 3, joined, axis=-1, num_outputs=3)

    def finish(self, block: Any, hidden: str, mixed: str) -> str:
        hidden, first = self._added(hidden, mixed, _joined(block.attn.c_proj)), _joined(block.mlp.c_fc)
        inner = self._normed(block.ln_2, hidden, Linear(first.weight, None), block.mlp.c_fc)
        return self._added(
            hidden, self.build.op("com.microsoft.FastGelu", inner, first.bias), _joined(block.mlp.c_proj)
        )


class Llama(Layers):
    """Mistral, Qwen2 and SmolLM3 are built the same way, and Granite but for three factors."""

    names, turned = ("layers", "self_attn", "norm"), 32

    def embed(self) -> str:
        vectors = self._look_up(self.body.embed_tokens, "tokens")
        return self.build.op("Mul", vectors, np.float32(getattr(self.model.config, "embedding_multiplier", 1)))

    def project(self, block: Any, hidden: str) -> list[str]:
        own = block.self_attn
        parts = own.q_proj, own.k_proj, own.v_proj
        joined = self._normed(block.input_layernorm, hidden, _joined(*parts), own.q_proj)
        results = self.build.ops("Split", 3, joined, [part.out_features for part in parts], axis=-1)
        if not getattr(own, "use_rope", True):  # every fourth block of SmolLM3
            return results
        angles = self.body.rotary_emb(torch.zeros(1), torch.arange(self._positions)[None])
        cos, sin = (self.build.constant(each[0, :, : own.head_dim // 2]) for each in angles)
        for at, part in enumerate(parts[:2]):
            heads = part.out_features // own.head_dim
            results[at] = self.build.op("RotaryEmbedding", results[at], cos, sin, "positions", num_heads=heads)
        return results

    def finish(self, block: Any, hidden: str, mixed: str) -> str:
        hidden, mlp = self._added(hidden, mixed, _joined(block.self_attn.o_proj)), block.mlp
        factors, last = _joined(mlp.down_proj).evened(self._samples[mlp.down_proj], EXACT_IN_FEED_FORWARD)
        first = _joined(mlp.gate_proj, mlp.up_proj).scaled(torch.cat([torch.ones_like(factors), factors]))
        joined = self._normed(block.post_attention_layernorm, hidden, first, mlp.up_proj)
        gate, up = self.build.ops("Split", 2, joined, axis=-1, num_outputs=2)
        silu = self.build.op("com.microsoft.QuickGelu", gate, alpha=1.0)
        return self._added(hidden, self.build.op("Mul", silu, up), last)


def _joined(*modules: Any) -> Linear:
    """Return a copy of layers that share their input, as one."""
    bias = None if modules[0].bias is None else torch.cat([module.bias for module in modules]).float()
    return Linear(torch.cat(list(map(matrix_of, modules))).float(), bias)
