"""What `--model` can name."""

import dataclasses
import re
from pathlib import Path

from kg_loader.errors import InputError

from ..decoding import card
from .gpt2 import GPT2
from .prompted import SMOLLM
from .realizer import Realizer

SHIPPED = {each.name: each for each in (SMOLLM, GPT2)}
DEFAULT = SMOLLM.name


def find_realizer(model: str | Path) -> Realizer:
    """Return a shipped realizer, the one that `train` left in a folder, or any model by its folder or hub name."""
    if isinstance(model, str) and model.lower() in SHIPPED:
        return SHIPPED[model.lower()]
    folder = Path(model).expanduser().absolute()
    if (folder / card.FILE).exists():
        return dataclasses.replace(GPT2, name=folder.name, base=card.base_of(folder, plotter=False), adapter=folder)
    if (folder / "config.json").exists():
        return dataclasses.replace(SMOLLM, name=folder.name, base=str(folder))
    if isinstance(model, str) and re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", model) and not folder.exists():
        return dataclasses.replace(SMOLLM, name=model, base=model)
    raise InputError(
        f"{model} is not a model: give {', '.join(SHIPPED)}, a Hugging Face name such as OWNER/MODEL, "
        "a model's folder, or one that `talegraph train` finished"
    )
