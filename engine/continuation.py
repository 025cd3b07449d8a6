"""A story that grew from a first sentence, with the event, schema and plot behind it."""

import itertools
from dataclasses import dataclass
from typing import Any

from kg_loader.model import Citation

from .plotting.pieces import Piece
from .showing.drawing import draw_plot
from .story import Story
from .words.sentences import closed


@dataclass(frozen=True)
class Continuation(Story):
    """It has no keywords or triples. `plot` holds one event for each sentence after the first."""

    event: str
    schema: tuple[Piece, ...]
    plot: tuple[str, ...]
    strategy: str

    @property
    def text(self) -> str:
        """The sentences, with a full stop after the first if it was typed without one."""
        return " ".join([closed(self.sentences[0]), *self.sentences[1:]])

    @property
    def edges(self) -> list[Citation]:
        """All that its schema cites."""
        return [piece.edge for piece in self.schema if piece.edge]

    def explain(self) -> str:
        """Return the event, each schema with its edges, and each event of the plot with its sentence."""
        lines = [f"Event: {self.event}"]
        for event, pieces in itertools.groupby(self.schema, lambda piece: piece.event):
            lines += [f"Schema of {event!r}:", *(f"    {piece.explain()}" for piece in pieces)]
        lines += ["Plot:"] if self.schema else ["Schema: empty", "Plot:"]
        for number, (event, sentence) in enumerate(zip(self.plot, self.sentences[1:], strict=False), 2):
            lines += [f"    {event}", f"        sentence {number}: {sentence}"]
        return "\n".join(lines)

    def draw(self) -> str:
        return draw_plot(self.event, self.plot)

    def to_dict(self) -> dict[str, Any]:
        """Return the story as JSON values."""
        schema = [piece.to_dict() for piece in self.schema]
        plotted = {"event": self.event, "schema": schema, "plot": list(self.plot), "strategy": self.strategy}
        return super().to_dict() | plotted
