"""The text that the plotter reads and writes.

    Tom had a large walnut tree. Event: have a large walnut tree. Fixed: 5 sell the pies. Known: pick nut, climb tree
    ->  pick the walnuts; decide to make pies; bake all day; sell the pies;

The schema comes last, the nearest piece first, so that a model trained mostly on short schemas reads long ones.
"""

from collections.abc import Mapping, Sequence

BASE = "facebook/bart-base"
EVENT_END = ";"


def source_text(first_sentence: str, event: str, fixed: Mapping[int, str], pieces: Sequence[str]) -> str:
    """Return the encoder's input. `fixed` are later events that the user has chosen, by their sentence's number."""
    ahead = ", ".join(f"{number} {text}" for number, text in sorted(fixed.items()))
    return f"{first_sentence} Event: {event}.{ahead and f' Fixed: {ahead}.'} Known: {', '.join(pieces)}".rstrip()


def target_text(events: Sequence[str]) -> str:
    """Return events as the decoder writes them."""
    return "".join(f" {event.replace(EVENT_END, ',')}{EVENT_END}" for event in events)
