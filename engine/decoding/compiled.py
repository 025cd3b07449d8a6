"""The pass on a CPU, in ONNX Runtime's int8 kernels. It imports neither torch nor transformers."""

import functools
import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import filelock
import numpy as np
from tokenizers import Tokenizer

from kg_loader.durable import replacing

from .decoder import Decoder, Numbers, Traits
from .device import cpu_threads
from .memory import mapped_briefly
from .tree import Growth, Scores

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # its official builds report usage unless this is set before the import
import onnxruntime

MODEL, WEIGHTS, SINKS, TOKENIZER, RECORD = "{}.onnx", "weights.bin", "sinks.npz", "tokenizer.json", "record.json"
# Trees differ in size, so attention is a call of its own for each. The model is therefore cut into steps between which
# Python attends; they are the branches of one graph, so that they share one pool of threads.
ATTEND = -1
FLOATS, INTEGERS = ("hidden", "mixed", "query", "keys", "values", "mask"), ("tokens", "positions")
RESULTS = 4  # of every step

_empty = functools.partial(np.empty, dtype=np.float32)
_UNUSED = {name: _empty(0) for name in FLOATS} | {name: np.empty(0, np.int64) for name in INTEGERS}


def part_of(step: int, parts: int, layers: int) -> int:
    """Return which of a model's files holds a step."""
    return step * parts // (layers + 1)


class CompiledDecoder(Decoder):
    """Runs what `compiling` wrote into a folder."""

    def __init__(self, folder: Path) -> None:
        record = json.loads((folder / RECORD).read_bytes())
        super().__init__(Tokenizer.from_file(str(folder / TOKENIZER)), Traits(**record["traits"]))
        self._folder = folder
        self._layers: int = record["layers"]
        # All heads attend to a text's first token, whose values are too large to round: its keys and values are stored.
        with np.load(folder / SINKS) as stored:
            self._sinks = {int(token): stored[token] for token in stored}  # each (layers, 2, width)
        self._sessions = [_open(folder, part) for part in range(record["parts"])]

    def stem(self, tokens: list[int]) -> list[Any]:
        """It is kept beside the model, since a large one takes seconds to read it."""
        path = self._folder / f"stem-{hashlib.sha256(repr(tokens).encode()).hexdigest()[:16]}.npy"
        with suppress(OSError, ValueError, EOFError):
            return list(np.load(path))
        stem = super().stem(tokens)
        with (
            suppress(OSError),
            filelock.FileLock(self._folder / ".lock"),
            replacing(path) as draft,
            draft.open("wb") as file,
        ):
            np.save(file, stem)
        return stem

    def _scores(self, tokens: Numbers, positions: Numbers, tips: Numbers, spans: list[tuple[Growth, slice]]) -> Scores:
        firsts = [at for at in np.flatnonzero(positions == 0) if tokens[at] in self._sinks]
        outputs = self._step(0, 0, tokens=tokens[None], positions=positions[None])
        for layer in range(self._layers):
            hidden, query, keys, values = outputs  # each (1, tokens, width)
            for at in firsts:
                keys[0, at], values[0, at] = self._sinks[tokens[at]][layer]
            mixed = np.empty_like(query)
            for growth, own in spans:
                held = growth.tree.remember(layer, keys[0, own], values[0, own], _empty)
                seen = {"keys": held[0][None], "values": held[1][None], "mask": growth.mask}
                mixed[:, own] = self._step(layer, ATTEND, query=query[:, own], **seen)[0]
            if layer + 1 == self._layers:
                hidden, mixed = hidden.take(tips, 1), mixed.take(tips, 1)
            outputs = self._step(layer + 1, layer + 1, hidden=hidden, mixed=mixed, positions=positions[None])
        scores: Scores = outputs[0][0]
        return scores

    def _step(self, layer: int, step: int, **inputs: Any) -> Any:
        session = self._sessions[part_of(layer, len(self._sessions), self._layers)]
        return session.run(None, {**_UNUSED, **inputs, "step": np.array(step, np.int64)})


def _open(folder: Path, part: int) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = cpu_threads()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.enable_mem_pattern = options.enable_cpu_mem_arena = False  # both grow with each new shape
    options.add_session_config_entry("session.prepack.enable_parallel", "1")
    options.add_session_config_entry("session.intra_op.spin_duration_us", "1000")  # or idle parts slow the busy one
    options.log_severity_level = 3
    with mapped_briefly(folder / WEIGHTS):  # it multiplies by copies of its own
        return onnxruntime.InferenceSession(folder / MODEL.format(part), options, ["CPUExecutionProvider"])
