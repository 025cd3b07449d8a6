"""Builds an ONNX graph of steps, whose weights go straight to a file."""

import itertools
from collections.abc import Mapping, Sequence
from typing import IO, Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor

from ..decoding.compiled import FLOATS, INTEGERS, RESULTS, WEIGHTS

OPSETS = {"": 23, "com.microsoft": 1}
PAGE = 1 << 16  # bytes; a weight that starts on one is mapped, not copied


class Builder:
    """Operations gather until `close` makes them a branch."""

    def __init__(self, weights: IO[bytes]) -> None:
        self._file = weights
        self._names = map("v{}".format, itertools.count())
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """Add an operation on names and constants, and return the name of its result."""
        return self.ops(kind, 1, *inputs, **attributes)[0]

    def ops(self, kind: str, results: int, *inputs: Any, **attributes: Any) -> list[str]:
        """As `op`, for several results."""
        given = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        names = list(itertools.islice(self._names, results))
        domain, _, kind = kind.rpartition(".")
        self._nodes.append(helper.make_node(kind, given, names, domain=domain, **attributes))
        return names

    def close(self, results: Sequence[str]) -> onnx.GraphProto:
        """Return the operations so far as a graph with these results, and empty ones for the rest."""
        names = [*results, *(self.op("Identity", np.empty(0, np.float32)) for _ in range(RESULTS - len(results)))]
        outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in names]
        graph = helper.make_graph(self._nodes, next(self._names), [], outputs, self._constants)
        self._nodes, self._constants = [], []
        return graph

    def model(self, steps: Mapping[int, onnx.GraphProto]) -> onnx.ModelProto:
        """Return a model that runs the branch whose number is its input "step"."""
        first, *rest = sorted(steps.items())
        graph = self._either(rest[0][0], first[1], self._choice(rest))
        kinds = dict.fromkeys(FLOATS, TensorProto.FLOAT) | dict.fromkeys((*INTEGERS, "step"), TensorProto.INT64)
        graph.input.extend(helper.make_tensor_value_info(name, kind, None) for name, kind in kinds.items())
        opsets = list(itertools.starmap(helper.make_opsetid, OPSETS.items()))
        return helper.make_model(graph, opset_imports=opsets, ir_version=11)

    def _choice(self, steps: list[tuple[int, onnx.GraphProto]]) -> onnx.GraphProto:
        if not (half := len(steps) // 2):
            return steps[0][1]
        return self._either(steps[half][0], self._choice(steps[:half]), self._choice(steps[half:]))

    def _either(self, limit: int, below: onnx.GraphProto, rest: onnx.GraphProto) -> onnx.GraphProto:
        is_below = self.op("Less", "step", np.int64(limit))
        return self.close(self.ops("If", RESULTS, is_below, then_branch=below, else_branch=rest))

    def constant(self, value: Any) -> str:
        """Add a number, a list or a tensor, and return its name."""
        array = value.numpy() if isinstance(value, Tensor) else np.asarray(value)
        if array.nbytes < PAGE:
            tensor = numpy_helper.from_array(array)
        else:
            tensor = TensorProto(data_type=helper.np_dtype_to_tensor_dtype(array.dtype), dims=array.shape)
            tensor.data_location = TensorProto.EXTERNAL
            self._file.write(bytes(-self._file.tell() % PAGE))
            for key, value in {"location": WEIGHTS, "offset": self._file.tell(), "length": array.nbytes}.items():
                tensor.external_data.add(key=key, value=str(value))
            self._file.write(np.ascontiguousarray(array).data)
        tensor.name = next(self._names)
        self._constants.append(tensor)
        return tensor.name
