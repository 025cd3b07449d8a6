"""Keywords in, story out, with every fact traced to an edge of a knowledge graph."""

import importlib
from typing import TYPE_CHECKING, Any

from kg_loader.errors import DownloadError, InputError, ServerError, StoreError, StoryError, TalegraphError

from .triple import Triple

if TYPE_CHECKING:
    from .continuation import Continuation
    from .planning.plan import Plan
    from .story import Story
    from .storyteller import Storyteller

__all__ = [
    "Continuation",
    "DownloadError",
    "InputError",
    "Plan",
    "ServerError",
    "StoreError",
    "Story",
    "StoryError",
    "Storyteller",
    "TalegraphError",
    "Triple",
]

# Imported on first use, so that `talegraph --help` and a refusal of bad input come at once.
_MODULES = {"Continuation": ".continuation", "Plan": ".planning.plan", "Story": ".story", "Storyteller": ".storyteller"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_MODULES[name], __name__), name)
