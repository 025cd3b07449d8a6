"""Chooses the pass that suits a causal model and a device."""

import json
import sys
from pathlib import Path

import numpy as np

from ..compiling.cache import compiled, is_compilable
from .decoder import Decoder
from .hub import fetch_base
from .jobs import run_job
from .tree import Job, Scores, Tree

AGREEMENT = 0.03  # the most, in nats, by which a tree may differ from a plain pass


def load_decoder(base: str, adapter: Path | None, device: str, home: Path) -> Decoder:
    """Return the model, with its adapter merged in."""
    folder = fetch_base(base)
    try:
        config = dict(json.loads((folder / "config.json").read_bytes()))
    except (OSError, ValueError, TypeError):
        config = {}  # transformers will say what is wrong
    if device == "cpu" and is_compilable(config):
        return compiled(base, folder, adapter, home)

    from .eager import EagerDecoder
    from .plain import PlainDecoder
    from .weights import load_tuned, shrink

    model, tokenizer = load_tuned(base, adapter, device)
    attention, expected = model.config._attn_implementation, _sample(PlainDecoder(model, tokenizer))
    try:
        is_shared = _divergence(expected, _sample(decoder := EagerDecoder(model, tokenizer))) < AGREEMENT
    except (AttributeError, IndexError, KeyError, RuntimeError, TypeError, ValueError):
        is_shared = False
    if is_shared:
        shrink(model, tokenizer)
        return decoder
    print(f"{base} cannot share work between tokens here, so its stories will be slow", file=sys.stderr)
    model.config._attn_implementation = attention
    return PlainDecoder(model, tokenizer)


def _sample(decoder: Decoder) -> Scores:
    """Return the scores after two branches of one stem."""

    def job() -> Job[Scores]:
        texts = ("Tom wanted to bake a cake for his sister, so", " he turned on the", " she asked him to")
        stem, *chunks = (decoder.tokenizer.encode(text, add_special_tokens=False).ids for text in texts)
        branches, _ = yield from (tree := Tree(decoder.read)).feed([()], [decoder.traits.start + stem])
        return (yield from tree.feed(branches * 2, chunks))[1]

    return run_job(job())


def _divergence(expected: Scores, found: Scores) -> float:
    return float((np.exp(expected) * (expected - found)).sum(-1).max())
