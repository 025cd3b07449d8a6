"""The record that `train` leaves beside an adapter."""

import json
from pathlib import Path
from typing import Any

from kg_loader.durable import replacing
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
        raise InputError(f"{folder} is not a model: give a folder that `talegraph train` finished") from error
    if card.get("format") != FORMAT:
        raise InputError(f"{folder} has adapter format {card.get('format')}, not {FORMAT}: upgrade Talegraph")
    return card


def base_of(folder: Path, plotter: bool) -> str:
    """Return the base model of a realizer's or a plotter's adapter, and refuse the other kind."""
    card = read_card(folder)
    if card["training"].get("plotter", False) != plotter:
        kind, option = ("stories", "--model") if plotter else ("plots", "--plotter")
        raise InputError(f"{folder} was trained to write {kind}: give it as {option}")
    return str(card["base"])
