"""The Python API."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from kg_loader.curation.curator import Curator
from kg_loader.desk import Desk
from kg_loader.errors import InputError
from kg_loader.home import find_home
from kg_loader.library import LoadReport
from kg_loader.paths import PATHS, Paths, find_paths
from kg_loader.view import View

from .planning.plan import Plan
from .planning.planner import make_plan
from .realizing.brief import Brief
from .realizing.models import DEFAULT, find_realizer
from .realizing.telling import find_sentence
from .request import DRAFTS, TripleLike, check_drafts, check_keywords, check_seed, check_triples
from .sources import load_source, open_library
from .story import Story
from .words.blocklist import Blocklist
from .words.keywords import Keyword, base_term, understand
from .words.policy import Policy, own_words

if TYPE_CHECKING:
    from kg_loader.server.sync import SyncReport

    from .realizing.writer import Writer


class Storyteller:
    """Plans and tells stories. It opens the graph and loads the model when they are first needed.

    `model` is "gpt2" or a folder that `train` made, and `drafts` is how many candidates each sentence is chosen from.
    `allow_explicit` lifts the built-in block on slurs and sexual content; the user's own blocked words still hold.
    With NEO4J_URI set, the graph is that server's. `curation` mends the graph.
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
        self._desk = Desk(open_library(self.home))
        self.curation = Curator(self._desk)
        self._realizer = find_realizer(model)
        self._drafts = check_drafts(drafts)
        self._device = device
        self._allow_explicit = allow_explicit
        self._writer: Writer | None = None
        self._policy: tuple[object, Policy] | None = None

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

    def load(self, source: str, *paths: str | Path, name: str | None = None, min_stories: int = 1) -> LoadReport:
        """Load "conceptnet", "wordnet", "dbpedia", "stories", or "edges" with a name, replacing an earlier load."""
        return load_source(self._desk, source, [Path(path).expanduser() for path in paths], name, min_stories)

    def paths(self, start: str, end: str, *, limit: int = PATHS) -> Paths:
        """Return how two words connect, by up to three edges."""
        view = self._desk.view()
        found = find_paths(view, start, end, limit) or find_paths(view, base_term(start), base_term(end), limit)
        return Paths(start, end, found, self._desk.link(edge for path in found for edge in path.edges))

    def link(self, plan: Plan) -> str | None:
        """Return a link that opens the edges of a plan or story in Neo4j Browser, or None if it cites none."""
        return self._desk.link(plan.edges)

    def sync(self, *, edits: str | None = None) -> "SyncReport":
        """Fill the server of NEO4J_URI, or else our own. `edits` is "log" or "discard", for those that stop it."""
        return self._desk.sync(edits)

    def export(self, path: str | Path, *, sources: Sequence[str] = (), overwrite: bool = False) -> int:
        """Write the curated graph as .nt, .ttl or .csv, and return the number of edges."""
        from kg_loader.curation.overlay import Overlay
        from kg_loader.exporting import export_graph

        overlay = Overlay(self._desk.entries())
        return export_graph(self._desk.library.sources(), overlay, sources, Path(path).expanduser(), overwrite)

    def status(self) -> dict[str, Any]:
        """Return the store, the sources with their counts, the model and the device, as JSON values."""
        from .realizing.device import choose_device
        from .realizing.hub import find_base

        realizer = self._realizer
        model = {"name": realizer.name, "base": realizer.base, "adapter": str(realizer.adapter)}
        return {
            "home": str(self.home),
            **self._desk.status(),
            "curation": len(self.curation.entries()),
            "models": [model | {"downloaded": find_base(realizer.base) is not None}],
            "device": choose_device(self._device).type,
        }

    def close(self) -> None:
        """Release the graph and the model."""
        self._desk.close()
        self._writer = self._policy = None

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
        view = self._desk.view()
        blocklist, understood = self._policy_for(view).blocklist_for(texts), understand(typed)
        plan = make_plan(understood, given, seed, view, blocklist)
        return dataclasses.replace(plan, notes=(*plan.notes, *self._desk.notes)), understood, blocklist

    def _policy_for(self, view: View) -> Policy:
        """Return the last plan's policy, unless the graph or the user's blocked words have changed since."""
        own = own_words(self.home)
        if self._policy is None or self._policy[0] != (view, own):
            self._policy = (view, own), Policy(view, own, self._allow_explicit)
        return self._policy[1]

    def _load_model(self) -> "Writer":
        if self._writer is None:
            from .realizing.device import choose_device  # only telling needs torch
            from .realizing.writer import Writer

            self._writer = Writer(self._realizer, choose_device(self._device))
        return self._writer
