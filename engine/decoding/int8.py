"""Frozen linear layers in 8-bit integers, for x86 processors: twice as fast to train through, and more to decode."""

import warnings
from typing import Any

import torch
from torch import Tensor, nn
from transformers.pytorch_utils import Conv1D

OUTLIERS = 8


def is_supported(device: torch.device) -> bool:
    """Return whether torch has fbgemm kernels for the device."""
    has_kernels = "fbgemm" in torch.backends.quantized.supported_engines
    return device.type == "cpu" and has_kernels and torch.backends.cpu.get_cpu_capability().startswith("AVX")


def matrix_of(layer: Any) -> Tensor:
    """Return a linear layer's weight as (outputs, inputs)."""
    weight: Tensor = layer.weight.T if isinstance(layer, Conv1D) else layer.weight
    return weight.detach()


def round_weights(weight: Tensor) -> tuple[Tensor, Tensor]:
    """Return integers, and the scale of each row. They have 7 bits: without VNNI, two products must sum within 16."""
    scales = weight.abs().amax(1).clamp_min(1e-30) / 63
    return (weight / scales[:, None]).round_().to(torch.int8).contiguous(), scales


class Int8Matrix:
    """A weight of shape (outputs, inputs), with one scale for each output and, when applied, one for each token."""

    def __init__(self, weight: Tensor) -> None:
        integers, scales = round_weights(weight)
        zeros = torch.zeros(len(scales), dtype=torch.long)
        with warnings.catch_warnings():
            # torch deprecates quantized tensors, but its other int8 route (oneDNN) decodes four times slower on AVX2.
            warnings.simplefilter("ignore")
            quantized = torch._make_per_channel_quantized_tensor(integers, scales.double(), zeros, 0)
            self.packed = torch.ops.quantized.linear_prepack(quantized, None)

    def __call__(self, x: Tensor) -> Tensor:
        scales = torch.maximum(x.amax(-1, keepdim=True), -x.amin(-1, keepdim=True)).clamp_min_(1e-20) / 127  # (…, 1)
        product: Tensor = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32(
            x / scales, 1.0, 128, self.packed
        )
        return product.mul_(scales)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor, layer: "Int8Linear") -> Tensor:
        context.transposed = layer.transposed
        return layer.multiply(x)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return context.transposed(gradients[0]), None


class Int8Linear(nn.Module):
    """A frozen linear layer. With `trainable`, gradients pass through it to the adapters below."""

    def __init__(self, weight: Tensor, bias: Tensor | None, trainable: bool = False) -> None:
        super().__init__()
        self.matrix = Int8Matrix(weight)
        self.transposed = Int8Matrix(weight.T) if trainable else None
        self.offset = None if bias is None else bias.detach().clone()

    def multiply(self, x: Tensor) -> Tensor:
        product = self.matrix(x)
        return product if self.offset is None else product.add_(self.offset)

    def forward(self, x: Tensor) -> Tensor:
        product: Tensor = _Product.apply(x, self) if self.transposed else self.multiply(x)
        return product


class Int8Head(nn.Module):
    """The output layer. A few channels of its input are hundreds of times the rest, so those stay in floating point."""

    def __init__(self, head: nn.Linear, sample: Tensor) -> None:
        """`sample` is some of its inputs, as (tokens, width)."""
        super().__init__()
        weight = head.weight - head.weight.mean(0)  # what all tokens share shifts every logit alike
        self.outliers = sample.abs().mean(0).topk(OUTLIERS).indices
        self.exact = weight[:, self.outliers].T.contiguous()  # (outliers, vocabulary)
        self.rest = Int8Linear(weight, head.bias)

    def forward(self, x: Tensor) -> Tensor:
        return self.rest.multiply(x.index_fill(-1, self.outliers, 0)).add_(x[..., self.outliers] @ self.exact)


def quantize(body: nn.Module, trainable: bool = False) -> None:
    """Replace each frozen linear layer of the model's body."""
    for parent in list(body.modules()):
        for name, layer in list(parent.named_children()):
            if isinstance(layer, nn.Linear | Conv1D) and not layer.weight.requires_grad:
                setattr(parent, name, Int8Linear(matrix_of(layer), layer.bias, trainable))
