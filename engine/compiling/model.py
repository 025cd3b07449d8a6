"""Writes a model's folder for `CompiledDecoder`."""

import dataclasses
import functools
import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from transformers.pytorch_utils import Conv1D

from kg_loader.durable import flush, replacing

from ..decoding.compiled import ATTEND, MODEL, RECORD, SINKS, TOKENIZER, WEIGHTS, part_of
from ..decoding.decoder import Traits
from ..decoding.int8 import matrix_of
from ..decoding.weights import load_tuned, traits_of
from .graph import Builder
from .layers import Gpt2, Layers, Llama

PART_BYTES = 2_200_000_000  # of weights; those of one part are held twice while it loads
# It shows which channels are large.
SAMPLE = (
    "Write a story.\nUse the words: map, attic, rain.\n\n"
    "Story: Mara found an old map in the attic, and she wanted to know where it led. "
    '"Let\'s go!" said her brother. They walked for 3 hours, but it began to rain.\n'
    "4 cave: He was afraid that they would never get back.\nTitle: The Long Way Home\n"
)


@torch.no_grad()
def compile_model(name: str, adapter: Path | None, folder: Path) -> None:
    """Write the files, the record last."""
    # Without an adapter to merge, the weights stay as they are stored, and one layer at a time is widened.
    model, tokenizer = load_tuned(name, adapter, "cpu", dtype=torch.float32 if adapter else "auto")
    traits = traits_of(model, tokenizer)
    text = tokenizer.encode(SAMPLE, add_special_tokens=False)
    samples, sinks = _observe(model, (traits.chat[0] if traits.chat else traits.start) + text, traits)
    count = model.config.num_hidden_layers
    folder.mkdir(parents=True)
    with (folder / WEIGHTS).open("wb") as weights:
        layers = (Gpt2 if model.config.model_type == "gpt2" else Llama)(
            model, samples, Builder(weights), traits.positions
        )
        steps = _steps(layers)
        parts = 1 + weights.tell() // PART_BYTES
    for part in range(parts):
        own = {step: graph for step, graph in steps.items() if step == ATTEND or part_of(step, parts, count) == part}
        onnx.save(layers.build.model(own), folder / MODEL.format(part))
    np.savez(folder / SINKS, **sinks)
    tokenizer.backend_tokenizer.save(str(folder / TOKENIZER))
    for path in folder.iterdir():
        flush(path)
    with replacing(folder / RECORD) as draft:
        record = {"base": name, "layers": count, "parts": parts, "traits": dataclasses.asdict(traits)}
        draft.write_text(json.dumps(record), encoding="utf-8")


def _observe(model: Any, tokens: list[int], traits: Traits) -> tuple[dict[nn.Module, Tensor], dict[str, Any]]:
    """Return each linear layer's inputs for a text, and the exact keys and values of the tokens that begin texts."""
    samples: dict[nn.Module, Tensor] = {}

    def widened(layer: Any, x: Tensor) -> Tensor:
        samples[layer] = x[0, 1:]
        return nn.functional.linear(x, matrix_of(layer).float(), None if layer.bias is None else layer.bias.float())

    for module in model.modules():
        if isinstance(module, nn.Linear | Conv1D):
            module.forward = functools.partial(widened, module)  # type: ignore[method-assign]
        elif isinstance(module, nn.Embedding):
            module.register_forward_hook(lambda module, given, output: output.float())
        elif not any(module.children()):
            module.float()
    sinks = {}
    for first in sorted({traits.start[0], tokens[0]}, key=lambda token: token == tokens[0]):
        cache = model(torch.tensor([tokens if first == tokens[0] else [first]]), use_cache=True).past_key_values
        sinks[str(first)] = np.array(
            [[x[0, :, 0].flatten() for x in (each.keys, each.values)] for each in cache.layers]
        )
    return samples, sinks


def _steps(layers: Layers) -> dict[int, onnx.GraphProto]:
    """Each step finishes one block, and begins the next."""
    build = layers.build
    steps = {ATTEND: build.close([layers.attend()])}
    hidden = layers.embed()
    for step, block in enumerate(layers.blocks):
        steps[step] = build.close([hidden, *layers.project(block, hidden)])
        hidden = layers.finish(block, "hidden", "mixed")
    return steps | {len(layers.blocks): build.close([layers.scores(hidden)])}
