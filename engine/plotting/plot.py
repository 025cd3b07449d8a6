"""What the plotter is asked for, and what it gives."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..realizing.brief import SENTENCES
from .pieces import Piece


@dataclass(frozen=True)
class Opening:
    """A first sentence with its event. `fixed` are the events that the user chose, by their sentence's number."""

    sentence: str
    event: str
    fixed: Mapping[int, str] = field(default_factory=dict)
    length: int = SENTENCES  # of the story


@dataclass(frozen=True)
class Plot:
    """One event for each sentence after the first, and the pieces of every schema that they were written from."""

    events: tuple[str, ...]
    schema: tuple[Piece, ...]
