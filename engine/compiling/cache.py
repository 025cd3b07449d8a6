"""Compiled models in the home folder. Each is made again when its weights or our format change."""

import hashlib
import json
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import filelock

from ..decoding.compiled import RECORD, CompiledDecoder
from ..decoding.hub import fingerprint

FORMAT = 2
KEPT = 4  # the models last used
# By architecture.
ACTIVATIONS = {"gpt2": "gelu_new"} | dict.fromkeys(["granite", "llama", "mistral", "qwen2", "smollm3"], "silu")


def is_compilable(config: dict[str, Any]) -> bool:
    """Return whether `layers` knows the model of this config.json."""
    activation = config.get("activation_function", config.get("hidden_act", ""))
    is_usual = not config.get("quantization_config") and not config.get("scale_attn_by_inverse_layer_idx")
    return is_usual and ACTIVATIONS.get(config.get("model_type", "")) == activation


def compiled(name: str, base: Path, adapter: Path | None, home: Path) -> CompiledDecoder:
    """Return the model of a folder, and compile it first if need be."""
    key = json.dumps([FORMAT, fingerprint(base), adapter and fingerprint(adapter)])
    folder = home / "compiled" / hashlib.sha256(key.encode()).hexdigest()[:16]
    folder.parent.mkdir(parents=True, exist_ok=True)
    with filelock.FileLock(folder.parent / ".lock"):
        if (folder / RECORD).exists():
            (folder / RECORD).touch()
            with suppress(Exception):  # ONNX Runtime's errors have no base of their own; a damaged copy is made again
                return CompiledDecoder(folder)
        print(f"Preparing {name} for this computer (once)", file=sys.stderr)
        shutil.rmtree(folder, ignore_errors=True)
        _make_room(folder.parent)
        from .model import compile_model

        compile_model(name, adapter, folder)
        return CompiledDecoder(folder)


def _make_room(cache: Path) -> None:
    """Remove unfinished models, and those longest unused."""
    records = sorted(cache.glob(f"*/{RECORD}"), key=lambda record: -record.stat().st_mtime)
    for folder in set(cache.glob("[0-9a-f]" * 16)) - {record.parent for record in records[: KEPT - 1]}:
        shutil.rmtree(folder, ignore_errors=True)
