"""A linear layer as a product of integers, with one scale for each token and one for each output.

A few channels of a model's activations are hundreds of times the rest, and would leave those no precision. So part of
each channel's size is moved into the weights (Xiao et al. 2023, SmoothQuant), and both are turned by a Hadamard matrix
that spreads a channel over its neighbours (Ashkboos et al. 2024, QuaRot).
"""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from ..decoding.int8 import round_weights
from .graph import Builder

import os
TURNED = int(os.environ.get("TURNED", 32))  # channels at a time
FLOOR = 0.3  # times the mean size of a channel, added to each, since the sample is short


@dataclass(frozen=True)
class Linear:
    weight: Tensor  # (outputs, inputs)
    bias: Tensor | None
    sample: Tensor  # (tokens, inputs)


def product(build: Builder, x: str, layer: Linear, exact: int = 0) -> str:
    """Return the layer's result for (1, tokens, inputs). Its `exact` largest channels stay in floating point."""
    weight, (outputs, inputs) = layer.weight.float(), layer.weight.shape
    sizes, outliers = layer.sample.square().mean(0).sqrt(), layer.sample.abs().amax(0).topk(exact).indices
    sizes[outliers] = 0
    moved = ((sizes + FLOOR * sizes.mean() + 1e-12) / (weight.norm(dim=0) + 1e-12)).sqrt()
    even = build.op("Mul", x, moved.reciprocal().index_fill(0, outliers, 0))
    weights = weight * moved.index_fill(0, outliers, 0)
    if inputs % TURNED == 0:
        turn = _hadamard(TURNED)
        weights = (weights.reshape(-1, TURNED) @ turn).view(outputs, inputs)
        even = build.op("MatMul", build.op("Reshape", even, [-1, TURNED]), turn)
        even = build.op("Reshape", even, [1, -1, inputs])
    integers, scales = round_weights(weights)
    largest, step, zero = build.op("ReduceMax", build.op("Abs", even), [-1]), np.float32(1 / 127), np.uint8(128)
    rounded = build.op("QuantizeLinear", build.op("Div", even, largest), step, zero)
    y = build.op("com.microsoft.MatMulIntegerToFloat", rounded, integers.T.contiguous(), step, scales, zero)
    y = build.op("Mul", y, largest)
    if exact:
        y = build.op("Add", y, build.op("MatMul", build.op("Gather", x, outliers, axis=2), weight[:, outliers].T))
    return y if layer.bias is None else build.op("Add", y, layer.bias.float())


def _hadamard(size: int) -> Tensor:
    pair = torch.tensor([[1.0, 1.0], [1.0, -1.0]]) / 2**0.5
    return pair if size == 2 else torch.kron(pair, _hadamard(size // 2))
