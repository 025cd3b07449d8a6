"""The models between a first sentence and its plot, each loaded when it is first needed."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from spacy.language import Language

from kg_loader.view import View

from ..extraction.events import opening_event
from ..extraction.parser import load_parser

if TYPE_CHECKING:  # transformers takes seconds to import, and `eval` may need the parser alone
    from .comet import Comet
    from .embedding import Embedder
    from .plotter import Plotter
    from .schema import Schemas


class Plotting:
    """`adapter` is the plotter's folder, and `comet` a checkpoint's name or folder."""

    def __init__(self, home: Path, adapter: Path, comet: str | None, device: str) -> None:
        self._home, self._adapter, self._comet, self._device = home, adapter, comet, device
        self._schemas: Schemas | None = None
        self._models: tuple[Embedder, Comet | None] | None = None

    @cached_property
    def plotter(self) -> "Plotter":
        from .plotter import Plotter

        return Plotter(self._adapter, self._device)

    @cached_property
    def parser(self) -> Language:
        return load_parser(self._home)

    def event(self, sentence: str) -> str:
        """Return a first sentence's event."""
        return opening_event(self.parser(sentence))

    def schemas(self, view: View) -> "Schemas":
        """Return the schemas of the graph as it is now."""
        from .comet import Comet
        from .embedding import Embedder
        from .schema import Schemas

        if self._schemas is None or self._schemas.view is not view:
            self._models = self._models or (Embedder(), Comet(self._comet, self._device) if self._comet else None)
            self._schemas = Schemas(view, self._models[0], self._home, self._models[1])
        return self._schemas
