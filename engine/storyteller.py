"""The Python API."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from kg_loader.errors import InputError
from kg_loader.home import find_home
from kg_loader.library import LoadReport
from kg_loader.store import Store

from .planning.plan import Plan
from .planning.planner import make_plan
from .realizing.brief import Brief
from .realizing.models import DEFAULT, find_realizer
from .realizing.telling import find_sentence
from .request import DRAFTS, TripleLike, check_drafts, check_keywords, check_seed, check_triples
from .sources import load_source, open_library
from .story import Story
from .words.blocklist import Blocklist
from .words.keywords import Keyword, understand
from .words.policy import Policy, own_words

if TYPE_CHECKING:
    from .realizing.writer import Writer


class Storyteller:
    """Plans and tells stories. It opens the graph and loads the model when they are first needed.

    `model` is "gpt2" or a folder that `train` made, and `drafts` is how many candidates each sentence is chosen from.
    `allow_explicit` lifts the built-in block on slurs and sexual content; the user's own blocked words still hold.
    """

    def __init__(
        self,
        home: str | Path | None = None,
        *,
        model: str | Path = DEFAULT,
        drafts: int = DRAFTS,
        device: str = "auto",
        allow_explicit: bool = False,
    ) -> None:
        self.home = find_home(home)
        self._library = open_library(self.home)
        self._realizer = find_realizer(model)
        self._drafts = check_drafts(drafts)
        self._device = device
        self._allow_explicit = allow_explicit
        self._writer: Writer | None = None
        self._graph: tuple[Store, Policy] | None = None
        self._opened_for: object = None

    def plan(
        self, keywords: str | Sequence[str], *, seed: int | None = None, triples: Sequence[TripleLike] = ()
    ) -> Plan:
        """Return triples for the keywords, each with its edges. Without a seed, a new one is drawn."""
        return self._plan(keywords, seed, triples)[0]

    def tell(
        self, keywords: str | Sequence[str], *, seed: int | None = None, triples: Sequence[TripleLike] = ()
    ) -> Story:
        """Return a story of five sentences that uses every keyword."""
        plan, understood, blocklist = self._plan(keywords, seed, triples)
        brief = Brief(tuple(keyword.form for keyword in understood), plan.triples)
        writing = self._load_model().write(brief, plan.seed, self._drafts, blocklist)
        told = tuple(
            dataclasses.replace(each, sentence=find_sentence(each, writing.sentences)) for each in plan.triples
        )
        forced = tuple(keyword.typed for keyword in understood if keyword.form in writing.forced)
        return Story(
            plan.keywords, told, plan.notes, plan.seed, writing.title, writing.sentences, forced, self._realizer.name
        )

    def load(self, source: str, *paths: str | Path, min_stories: int = 1) -> LoadReport:
        """Load "conceptnet", "wordnet" or "stories", replacing an earlier load. The next plan uses it."""
        return load_source(self._library, source, [Path(path).expanduser() for path in paths], min_stories)

    def status(self) -> dict[str, Any]:
        """Return the store, the sources with their counts, the model and the device, as JSON values."""
        from .realizing.device import choose_device
        from .realizing.hub import find_base

        realizer = self._realizer
        model = {"name": realizer.name, "base": realizer.base, "adapter": str(realizer.adapter)}
        return {
            "home": str(self.home),
            "store": "embedded",
            "sources": [source.record() for source in self._library.sources()],
            "models": [model | {"downloaded": find_base(realizer.base) is not None}],
            "device": choose_device(self._device).type,
        }

    def close(self) -> None:
        """Release the graph and the model."""
        self._close_graph()
        self._writer = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def _plan(
        self, keywords: str | Sequence[str], seed: int | None, triples: Sequence[TripleLike]
    ) -> tuple[Plan, list[Keyword], Blocklist]:
        typed, given, seed = check_keywords(keywords), check_triples(triples), check_seed(seed)
        texts = [*typed, *map(str, given)]
        if marked := next(filter(self._realizer.prompt.markers.search, texts), None):
            raise InputError(f"{marked!r} holds one of the prompt's own markers: leave out the colon")
        store, policy = self._open_graph()
        blocklist, understood = policy.blocklist_for(texts), understand(typed)
        return make_plan(understood, given, seed, store, blocklist), understood, blocklist

    def _open_graph(self) -> tuple[Store, Policy]:
        """Open the graph, and again if a load or the user's blocked words have changed since the last plan."""
        own = own_words(self.home)
        state = (self._library.version(), own)
        if self._graph is None or state != self._opened_for:
            self._close_graph()
            store = self._library.open()
            self._graph, self._opened_for = (store, Policy(store, own, self._allow_explicit)), state
        return self._graph

    def _close_graph(self) -> None:
        if self._graph:
            self._graph[0].close()
        self._graph = None

    def _load_model(self) -> "Writer":
        if self._writer is None:
            from .realizing.device import choose_device  # only telling needs torch
            from .realizing.writer import Writer

            self._writer = Writer(self._realizer, choose_device(self._device))
        return self._writer
