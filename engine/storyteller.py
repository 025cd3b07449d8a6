"""The Python API."""

import dataclasses
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from kg_loader.curation.curator import Curator
from kg_loader.desk import Desk
from kg_loader.errors import InputError
from kg_loader.home import find_home
from kg_loader.library import LoadReport
from kg_loader.paths import PATHS, Paths, find_paths

from .batching.rows import RowLike, row_seed, tell_rows
from .continuation import Continuation
from .data import PLOTTER
from .decoding.card import base_of
from .decoding.jobs import Fault, in_order, run_job
from .pipeline import Pipeline
from .planning.plan import Plan
from .realizing.brief import SENTENCES
from .realizing.models import DEFAULT, SHIPPED, find_realizer
from .request import EventsLike, TripleLike, check_drafts, check_length, check_seed
from .sources import load_source, open_library
from .story import Story
from .words.keywords import base_term

if TYPE_CHECKING:
    from kg_loader.server.sync import SyncReport

    from .batching.run import BatchReport
    from .evaluation.ratings import Ratings
    from .evaluation.report import Report


class Storyteller:
    """Plans and tells stories. It opens the graph and loads the model when they are first needed.

    `model` is "smollm", "gpt2", a causal model's name or folder, or a folder that `train` made. `drafts` is how many
    candidates each sentence is chosen from, and `sentences` the length of a story unless a call gives another.
    `plotter` is a folder that `train` made, and `comet` is a COMET-ATOMIC 2020 checkpoint that adds to schemas.
    `allow_explicit` lifts the built-in block on slurs and sexual content; the user's own blocked words still hold.
    With NEO4J_URI set, the graph is that server's. `curation` mends the graph.
    """

    def __init__(
        self,
        home: str | Path | None = None,
        *,
        model: str | Path | None = None,
        plotter: str | Path | None = None,
        comet: str | Path | None = None,
        drafts: int | None = None,
        sentences: int = SENTENCES,
        device: str = "auto",
        allow_explicit: bool = False,
    ) -> None:
        self.home = find_home(home)
        self._desk = Desk(open_library(self.home))
        self.curation = Curator(self._desk)
        if plotter:
            base_of(plotter := Path(plotter).expanduser(), plotter=True)
        checkpoint = str(Path(comet).expanduser()) if comet else None
        self.pipeline = Pipeline(
            self._desk,
            realizer := find_realizer(model or os.environ.get("TALEGRAPH_MODEL") or DEFAULT),
            Path(plotter or PLOTTER),
            checkpoint,
            check_drafts(realizer.drafts if drafts is None else drafts),
            check_length(sentences),
            device,
            allow_explicit,
        )

    def plan(
        self,
        keywords: str | Sequence[str],
        *,
        seed: int | None = None,
        triples: Sequence[TripleLike] = (),
        exact: bool = False,
    ) -> Plan:
        """Return the graph's own best plot for the keywords, with its edges. Without a seed, a new one is drawn.

        The plot holds the given `triples`, and with `exact` no others.
        """
        return self.pipeline.planner(keywords, seed, triples, exact).best()

    def tell(
        self,
        keywords: str | Sequence[str],
        *,
        seed: int | None = None,
        triples: Sequence[TripleLike] = (),
        exact: bool = False,
        sentences: int | None = None,
        keep: Mapping[int, str] | None = None,
    ) -> Story:
        """Return a story that uses every keyword, from the plot that the model prefers among the graph's.

        `keep` holds sentences that stand as they are, by index: {0: story.sentences[0]}.
        """
        return run_job(self.pipeline.telling(keywords, seed, triples, exact, sentences, keep))

    def continue_story(
        self,
        sentence: str,
        *,
        seed: int | None = None,
        strategy: str = "story",
        events: EventsLike = (),
        sentences: int | None = None,
        keep: Mapping[int, str] | None = None,
    ) -> Continuation:
        """Return a story that begins with this sentence.

        `strategy` is "story", "sentence" or "double". `events` fixes some of the plot: {5: "win a prize"}.
        """
        return run_job(self.pipeline.continuing(sentence, seed, strategy, events, sentences, keep))

    def tell_many(self, rows: Iterable[RowLike], *, seed: int | None = None) -> Iterator[Story | Fault]:
        """Yield each row's story in order, or the error of a bad row. Several are written at once.

        A row is keywords as `tell` takes them, or a mapping of "keywords", "triples", "first_sentence" and "seed".
        """
        if isinstance(rows, str | Mapping):
            raise InputError("tell_many takes many rows: give a list of them")
        first = check_seed(seed)
        return in_order(tell_rows(self.pipeline, ((at, row_seed(first, at + 1), row) for at, row in enumerate(rows))))

    def batch(
        self,
        source: str | Path,
        output: str | Path,
        *,
        seed: int | None = None,
        overwrite: bool = False,
        ray: str | None = None,
    ) -> "BatchReport":
        """Tell each row of a file into another, or carry on doing so. `ray` is a cluster's address, or "local"."""
        from .batching.run import run_batch

        return run_batch(self.pipeline, Path(source).expanduser(), Path(output).expanduser(), seed, overwrite, ray)

    def evaluate(
        self,
        references: str | Path,
        output: str | Path,
        *,
        systems: Sequence[str] = (),
        against: Sequence[str | Path] = (),
        limit: int | None = None,
        seed: int = 0,
        overwrite: bool = False,
        sheet: Sequence[str | Path] | None = None,
        pairs: Sequence[Sequence[str | Path]] = (),
    ) -> "Report":
        """Score a file of stories, and beside it our `systems` and the files `against`, into a folder.

        `sheet=[]` adds a blind sheet to rate. It takes in any files listed there, and `pairs` of files.
        """
        from .evaluation.run import evaluate

        stories, folder, *others = _paths([references, output, *against])
        more, couples = None if sheet is None else _paths(sheet), list(map(_paths, pairs))
        return evaluate(self.pipeline, stories, folder, systems, others, limit, seed, overwrite, more, couples)

    def ratings(self, folder: str | Path, *filled: str | Path) -> "Ratings":
        """Return the table for the blind sheet in a folder, from each rater's filled-in copy."""
        from .evaluation.ratings import read_ratings

        return read_ratings(Path(folder).expanduser(), _paths(filled))

    def load(self, source: str, *paths: str | Path, name: str | None = None, min_stories: int = 1) -> LoadReport:
        """Load "conceptnet", "wordnet", "dbpedia", "atomic", "stories", or "edges" with a name, or replace it."""
        return load_source(self._desk, source, _paths(paths), name, min_stories)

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
        """Return the store, the sources with their counts, the models and the device, as JSON values."""
        from .decoding.device import choose_device
        from .decoding.hub import find_base

        realizer, plotter = self.pipeline.realizer, self.pipeline.plotter
        models = [
            *((each.name, each.base, each.adapter) for each in dict.fromkeys([realizer, *SHIPPED.values()])),
            ("plotter", base_of(plotter, plotter=True), plotter),
        ]
        return {
            "home": str(self.home),
            **self._desk.status(),
            "curation": len(self.curation.entries()),
            "models": [
                {"name": name, "base": base, "adapter": adapter and str(adapter), "downloaded": bool(find_base(base))}
                for name, base, adapter in models
            ],
            "device": choose_device(self.pipeline.device),
        }

    def close(self) -> None:
        """Release the graph and the model."""
        self._desk.close()
        self.pipeline = dataclasses.replace(self.pipeline)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()


def _paths(paths: Iterable[str | Path]) -> list[Path]:
    return [Path(path).expanduser() for path in paths]
