"""The models between a first sentence and its plot, each loaded when it is first needed."""

from functools import cached_property
from pathlib import Path

from spacy.language import Language

from kg_loader.view import View

from ..extraction.events import opening_event
from ..extraction.parser import load_parser
from .comet import Comet
from .embedding import Embedder
from .plotter import Plotter
from .schema import Schemas


class Plotting:
    """`adapter` is the plotter's folder, and `comet` a checkpoint's name or folder."""

    def __init__(self, home: Path, adapter: Path, comet: str | None, device: str) -> None:
        self._home, self._adapter, self._device = home, adapter, device
        self._comet = Comet(comet, device) if comet else None
        self._schemas: Schemas | None = None

    @cached_property
    def plotter(self) -> Plotter:
        return Plotter(self._adapter, self._device)

    @cached_property
    def parser(self) -> Language:
        return load_parser(self._home)

    def event(self, sentence: str) -> str:
        """Return a first sentence's event."""
        return opening_event(self.parser(sentence))

    def schemas(self, view: View) -> Schemas:
        """Return the schemas of the graph as it is now."""
        if self._schemas is None or self._schemas.view is not view:
            embed = self._schemas.embed if self._schemas else Embedder()
            self._schemas = Schemas(view, embed, self._home, self._comet)
        return self._schemas
