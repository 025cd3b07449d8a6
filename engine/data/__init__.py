"""Tables of knowledge and the artefacts that ship with the package."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent
STARTER_GRAPH = FOLDER / "starter-graph"
PHRASES = FOLDER / "phrases.npz"
PLOTTER = FOLDER / "bart-adapter"
LEXICON = FOLDER / "lexicon.npz"


@cache
def table(name: str) -> dict[str, Any]:
    """Return the TOML file of that name."""
    return tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def word_list(name: str, key: str) -> frozenset[str]:
    """Return one list of a table. Spaces separate its entries, and an underscore joins a phrase."""
    return frozenset(word.replace("_", " ") for word in table(name)[key].split())
