"""A linear layer as a product of integers, with one scale for each token and one for each output.

A few channels of a model's activations are hundreds of times the rest, and would leave those no precision. So part of
each channel's size is moved into the weights (Xiao et al. 2023, SmoothQuant), and both are turned by a Hadamard matrix
that spreads a channel over its neighbours (Ashkboos et al. 2024, QuaRot).
"""

import math
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from ..decoding.int8 import round_weights
from .graph import Builder

FLOOR = 0.3  # times the mean size of a channel, added to each, since the sample is short
VANISHING = 2.0**-20  # a channel that is scaled by this rounds to 0, yet loses nothing in floating point


@dataclass(frozen=True)
class Linear:
    """`outliers` are the channels that are multiplied in floating point."""

    weight: Tensor  # (outputs, inputs)
    bias: Tensor | None
    outliers: tuple[int, ...] = ()

    def evened(self, sample: Tensor, exact: int = 0) -> tuple[Tensor, "Linear"]:
        """Return a factor for each input channel, and the layer for inputs so scaled. `sample` is (tokens, inputs)."""
        sizes, outliers = sample.square().mean(0).sqrt(), sample.abs().amax(0).topk(exact).indices
        sizes[outliers] = 0
        factors = ((self.weight.norm(dim=0) + 1e-12) / (sizes + FLOOR * sizes.mean() + 1e-12)).sqrt()
        factors[outliers] = VANISHING
        return factors, Linear(self.weight / factors, self.bias, tuple(outliers.tolist()))

    def scaled(self, factors: Tensor) -> "Linear":
        """Return the layer with each output multiplied by its factor."""
        return Linear(self.weight * factors[:, None], None if self.bias is None else self.bias * factors, self.outliers)


def product(build: Builder, x: str, layer: Linear, turned: int) -> str:
    """Return the layer's result for (1, tokens, inputs). `turned` channels at a time are mixed, if more than one."""
    weight, outliers, mixed = layer.weight, list(layer.outliers), x
    if outliers:
        weight = weight.index_fill(1, torch.tensor(outliers), 0)
    if (turned := math.gcd(turned, weight.shape[1])) > 1:
        weight = (weight.reshape(-1, turned) @ _hadamard(turned)).view(weight.shape)
        mixed = build.op("MatMul", build.op("Reshape", x, [-1, turned]), _hadamard(turned))
        mixed = build.op("Reshape", mixed, [1, -1, weight.shape[1]])
    integers, scales = round_weights(weight)
    largest, step, zero = build.op("ReduceMax", build.op("Abs", mixed), [-1]), np.float32(1 / 127), np.uint8(128)
    rounded = build.op("QuantizeLinear", build.op("Div", mixed, largest), step, zero)
    y = build.op("com.microsoft.MatMulIntegerToFloat", rounded, integers.T.contiguous(), step, scales, zero)
    y = build.op("Mul", y, largest)
    if outliers:
        y = build.op("Add", y, build.op("MatMul", build.op("Gather", x, outliers, axis=2), layer.weight[:, outliers].T))
    return y if layer.bias is None else build.op("Add", y, layer.bias)


def _hadamard(size: int) -> Tensor:
    pair = torch.tensor([[1.0, 1.0], [1.0, -1.0]]) / 2**0.5
    return pair if size == 2 else torch.kron(pair, _hadamard(size // 2))
