"""The two families of models that are compiled, each as the same few stages."""

from abc import ABC, abstractmethod
from typing import Any

import torch
from onnx import TensorProto
from torch import Tensor, nn

from ..decoding.int8 import matrix_of
from .graph import Builder
from .products import Linear, product

EXACT = 16  # channels into a feed-forward layer's end, where a few tokens have thousands of times the usual values
EXACT_IN_HEAD = 8


class Layers(ABC):
    """Each stage takes and returns names of (1, tokens, width) values. `samples` are inputs of each linear layer."""

    def __init__(self, model: Any, samples: dict[nn.Module, Tensor], build: Builder, positions: int) -> None:
        self.model, self.body, self.build = model, model.base_model, build
        self._samples, self._positions = samples, positions

    @property
    @abstractmethod
    def blocks(self) -> Any: ...

    @abstractmethod
    def embed(self) -> str:
        """Return the vectors of the input "tokens"."""

    @abstractmethod
    def project(self, block: Any, hidden: str) -> list[str]:
        """Return the queries, keys and values."""

    @abstractmethod
    def finish(self, block: Any, hidden: str, mixed: str) -> str:
        """Return the block's output, given what attention made of the values."""

    @abstractmethod
    def attention(self, block: Any) -> Any:
        """Return the block's attention module."""

    @abstractmethod
    def _last_norm(self, hidden: str) -> str: ...

    def scores(self, hidden: str) -> str:
        """Return log probabilities."""
        head = self.model.get_output_embeddings()
        weight = head.weight.float()  # what all tokens share shifts every logit alike
        layer = Linear(weight - weight.mean(0), head.bias, self._samples[head])
        return self.build.op("LogSoftmax", product(self.build, self._last_norm(hidden), layer, EXACT_IN_HEAD), axis=-1)

    def _linear(self, x: str, *layers: Any, exact: int = 0) -> list[str]:
        """Apply layers to one input, as one product."""
        weights = list(map(matrix_of, layers))
        bias = None if layers[0].bias is None else torch.cat([layer.bias for layer in layers])
        y = product(self.build, x, Linear(torch.cat(weights), bias, self._samples[layers[0]]), exact)
        return self.build.ops("Split", len(layers), y, list(map(len, weights)), axis=-1) if layers[1:] else [y]

    def _look_up(self, table: nn.Embedding, index: str) -> str:
        return self.build.op("Cast", self.build.op("Gather", table.weight.half(), index), to=TensorProto.FLOAT)


class Gpt2(Layers):
    @property
    def blocks(self) -> Any:
        return self.body.h

    def embed(self) -> str:
        return self.build.op("Add", self._look_up(self.body.wte, "tokens"), self._look_up(self.body.wpe, "positions"))

    def project(self, block: Any, hidden: str) -> list[str]:
        joined = self._linear(self._norm(block.ln_1, hidden), block.attn.c_attn)
        return self.build.ops("Split", 3, *joined, axis=-1, num_outputs=3)

    def finish(self, block: Any, hidden: str, mixed: str) -> str:
        hidden = self.build.op("Add", hidden, *self._linear(mixed, block.attn.c_proj))
        inner = self.build.op("com.microsoft.FastGelu", *self._linear(self._norm(block.ln_2, hidden), block.mlp.c_fc))
        return self.build.op("Add", hidden, *self._linear(inner, block.mlp.c_proj, exact=EXACT))

    def attention(self, block: Any) -> Any:
        return block.attn

    def _last_norm(self, hidden: str) -> str:
        return self._norm(self.body.ln_f, hidden)

    def _norm(self, norm: Any, x: str) -> str:
        return self.build.op("LayerNormalization", x, norm.weight.float(), norm.bias.float(), epsilon=norm.eps)


class Llama(Layers):
    """Mistral and Qwen2 are built the same way."""

    @property
    def blocks(self) -> Any:
        return self.body.layers

    def embed(self) -> str:
        return self._look_up(self.body.embed_tokens, "tokens")

    def project(self, block: Any, hidden: str) -> list[str]:
        own = block.self_attn
        *turned, values = self._linear(self._norm(block.input_layernorm, hidden), own.q_proj, own.k_proj, own.v_proj)
        angles = self.body.rotary_emb(torch.zeros(1), torch.arange(self._positions)[None])
        cos, sin = (self.build.constant(each[0, :, : own.head_dim // 2]) for each in angles)
        heads = (layer.out_features // own.head_dim for layer in (own.q_proj, own.k_proj))
        rotated = zip(turned, heads, strict=True)
        return [*(self.build.op("RotaryEmbedding", x, cos, sin, "positions", num_heads=n) for x, n in rotated), values]

    def finish(self, block: Any, hidden: str, mixed: str) -> str:
        hidden, mlp = self.build.op("Add", hidden, *self._linear(mixed, block.self_attn.o_proj)), block.mlp
        gate, up = self._linear(self._norm(block.post_attention_layernorm, hidden), mlp.gate_proj, mlp.up_proj)
        inner = self.build.op("Mul", self.build.op("com.microsoft.QuickGelu", gate, alpha=1.0), up)  # SiLU
        return self.build.op("Add", hidden, *self._linear(inner, mlp.down_proj, exact=EXACT))

    def attention(self, block: Any) -> Any:
        return block.self_attn

    def _last_norm(self, hidden: str) -> str:
        return self._norm(self.body.norm, hidden)

    def _norm(self, norm: Any, x: str) -> str:
        return self.build.op("RMSNormalization", x, norm.weight.float(), epsilon=norm.variance_epsilon)
