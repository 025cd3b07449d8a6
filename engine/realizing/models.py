"""What `--model` can name."""

import dataclasses
from pathlib import Path

from ..decoding.card import base_of
from .gpt2 import GPT2
from .realizer import Realizer

SHIPPED = {GPT2.name: GPT2}
DEFAULT = GPT2.name


def find_realizer(model: str | Path) -> Realizer:
    """Return a shipped realizer by name, or the one that `train` left in a folder."""
    if isinstance(model, str) and model in SHIPPED:
        return SHIPPED[model]
    folder = Path(model).expanduser()
    return dataclasses.replace(GPT2, name=folder.absolute().name, base=base_of(folder, plotter=False), adapter=folder)
