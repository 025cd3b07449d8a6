"""Where Talegraph keeps its state."""

import os
from pathlib import Path

import platformdirs


def find_home(home: str | Path | None = None) -> Path:
    """Return the given folder, else `TALEGRAPH_HOME`, else the platform's data folder."""
    chosen = home or os.environ.get("TALEGRAPH_HOME") or platformdirs.user_data_dir("talegraph", appauthor=False)
    return Path(chosen).expanduser().absolute()
