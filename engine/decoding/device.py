"""CPU or CUDA."""

import torch

from kg_loader.errors import InputError


def choose_device(name: str = "auto") -> torch.device:
    """Return the device asked for; "auto" is CUDA where there is a GPU."""
    if name not in {"auto", "cpu", "cuda"}:
        raise InputError(f"there is no device {name!r}: choose auto, cpu or cuda")
    if name == "cuda" and not torch.cuda.is_available():
        raise InputError("torch finds no CUDA device: choose cpu or auto")
    return torch.device("cuda" if name != "cpu" and torch.cuda.is_available() else "cpu")
