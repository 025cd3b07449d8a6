"""The record that `train` leaves beside an adapter."""

import json
from pathlib import Path
from typing import Any

from kg_loader.atomic import replacing
from kg_loader.errors import InputError

FILE = "talegraph.json"
FORMAT = 1  # stands for the prompt format too: an adapter works only with the one it learnt


def write_card(folder: Path, base: str, training: dict[str, Any]) -> None:
    """Record the adapter's base model and how it was trained."""
    card = {"format": FORMAT, "base": base, "training": training}
    with replacing(folder / FILE) as draft:
        draft.write_text(json.dumps(card, indent=2) + "\n", encoding="utf-8")


def read_card(folder: Path) -> dict[str, Any]:
    """Return what `write_card` recorded."""
    try:
        card: dict[str, Any] = json.loads((folder / FILE).read_text(encoding="utf-8"))
    except (OSError, ValueError) as error:
        raise InputError(f"{folder} is not a model: give gpt2, or a folder that `talegraph train` finished") from error
    if card.get("format") != FORMAT:
        raise InputError(f"{folder} has adapter format {card.get('format')}, not {FORMAT}: upgrade Talegraph")
    return card
