"""CPU or CUDA."""

import ctypes
import os
import sys

import psutil

from kg_loader.errors import InputError


def choose_device(name: str = "auto") -> str:
    """Return "cpu" or "cuda"; "auto" is CUDA where there is a GPU."""
    if name not in {"auto", "cpu", "cuda"}:
        raise InputError(f"there is no device {name!r}: choose auto, cpu or cuda")
    if name != "cpu" and _has_cuda():
        return "cuda"
    if name == "cuda":
        raise InputError("torch finds no CUDA device: choose cpu or auto")
    return "cpu"


def cpu_threads() -> int:
    """Return OMP_NUM_THREADS, which torch obeys and Ray sets, or else the physical cores that this process may use."""
    if (chosen := os.environ.get("OMP_NUM_THREADS", "")).isdecimal() and int(chosen):
        return int(chosen)
    cores = psutil.cpu_count(logical=False) or 1
    return min(cores, len(os.sched_getaffinity(0))) if sys.platform == "linux" else cores


def _has_cuda() -> bool:
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:  # no driver, and so no need to import torch
        return False
    import torch

    return torch.cuda.is_available()
