"""The way from a request to a story, as jobs that can run side by side."""

import dataclasses
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from kg_loader.desk import Desk
from kg_loader.errors import InputError
from kg_loader.view import View

from .continuation import Continuation
from .data import PLOTTER
from .planning.plan import Plan
from .planning.planner import Planner
from .plotting.pieces import Piece
from .plotting.plot import Opening, Plot
from .realizing.brief import Brief
from .realizing.models import SHIPPED
from .realizing.realizer import Realizer
from .realizing.telling import find_sentence
from .request import (
    STRATEGIES,
    EventsLike,
    TripleLike,
    check_events,
    check_kept,
    check_keywords,
    check_length,
    check_seed,
    check_sentence,
    check_strategy,
    check_triples,
    keywords_of,
)
from .story import Story
from .words.blocklist import Blocklist
from .words.gist import gist
from .words.keywords import understand
from .words.policy import Policy, for_plot, own_words
from .words.sentences import closed

if TYPE_CHECKING:
    from .decoding.tree import Job
    from .plotting.stage import Plotting
    from .realizing.search import Search, Writing
    from .realizing.writer import Writer

Watcher = Callable[[Plan | tuple[str, ...]], None]  # is told the plan, then the best sentences so far

NO_SCHEMA = "The graph knows nothing near the first sentence's event, so the plot has no edge behind it."


@dataclasses.dataclass
class Pipeline:
    """Its methods refuse bad input at once. Torch and the models are loaded only when a job runs."""

    desk: Desk
    realizer: Realizer
    plotter: Path
    comet: str | None
    drafts: int
    sentences: int
    device: str
    allow_explicit: bool
    _policy: tuple[object, Policy] | None = dataclasses.field(default=None, init=False)
    _pinned: tuple[View, list[str]] | None = dataclasses.field(default=None, init=False)

    @cached_property
    def writer(self) -> "Writer":
        from .decoding.device import choose_device
        from .realizing.writer import Writer

        return Writer(self.realizer, choose_device(self.device), self.desk.library.home)

    @cached_property
    def plotting(self) -> "Plotting":
        from .decoding.device import choose_device
        from .plotting.stage import Plotting

        return Plotting(self.desk.library.home, self.plotter, self.comet, choose_device(self.device))

    def load_models(self, plots: bool) -> list[object]:
        """Load now what the jobs would load."""
        return [self.writer, *([self.plotting.plotter, self.plotting.schemas(self._graph()[0])] if plots else [])]

    @contextmanager
    def pinned(self) -> Iterator[None]:
        """Within, stories keep to the graph and blocked words as they are now. A server's graph cannot be held so."""
        self._pinned = None if self.desk.address else (self.desk.view(), own_words(self.desk.library.home))
        try:
            yield
        finally:
            self._pinned = None

    def at_once(self) -> int:
        """Return how many jobs to run side by side."""
        return self.writer.at_once(self.drafts)

    def options(self) -> dict[str, Any]:
        """Return the arguments that make a `Storyteller` like this one in another process."""
        realizer = self.realizer
        return {
            "home": str(self.desk.library.home),
            "model": realizer.name if realizer in SHIPPED.values() else str(realizer.adapter or realizer.base),
            "plotter": None if self.plotter == PLOTTER else str(self.plotter.absolute()),
            **{name: getattr(self, name) for name in ("comet", "drafts", "sentences", "device", "allow_explicit")},
        }

    def planner(
        self,
        keywords: str | Sequence[str],
        seed: int | None,
        triples: Sequence[TripleLike] = (),
        exact: bool = False,
        sources: Sequence[str] | None = None,
        beside: Sequence[str] = (),
    ) -> Planner:
        """Return what makes the request's plan. `sources` narrows the graph, and `beside` is more user's text."""
        given, seed = check_triples(triples), check_seed(seed)
        typed = check_keywords(keywords or keywords_of(given))
        texts = [*typed, *map(str, given)]
        self._refuse_markers(texts)
        blocklist = self._graph()[1].blocklist_for([*texts, *beside])

        def view() -> View:
            return self._graph()[0] if sources is None else self._graph()[0].only(sources)

        return Planner(understand(typed), given, exact, seed, view, blocklist, self.desk.notes)

    def telling(
        self,
        keywords: str | Sequence[str],
        seed: int | None,
        triples: Sequence[TripleLike] = (),
        exact: bool = False,
        sentences: int | None = None,
        keep: Mapping[int, str] | None = None,
        sources: Sequence[str] | None = None,
        without: Literal["plan", "judge", "ranking"] | None = None,
        watch: Watcher | None = None,
    ) -> "Job[Story]":
        """Return the job that plans and tells a story. `without` leaves a stage out, to measure what it adds."""
        length = self._length(sentences)
        kept = check_kept(keep or {}, length)
        planner = self.planner(keywords, seed, triples, exact or without == "plan", sources, list(kept.values()))
        return self._tell(planner, Brief(length=length, kept=kept), without, watch)

    def _tell(self, planner: Planner, brief: Brief, without: str | None, watch: Watcher | None) -> "Job[Story]":
        from .realizing.judge import judged
        from .realizing.search import Search

        planner.catch_up()
        plan = (
            (yield from judged(planner, self.writer)) if self.realizer.judges and without != "judge" else planner.best()
        )
        if watch:
            watch(plan)
        forms = tuple(keyword.form for keyword in planner.keywords)
        brief = dataclasses.replace(brief, keywords=forms, triples=plan.triples, character=planner.character)
        writing = yield from self._search(Search, brief, plan.seed, without, planner.blocklist, watch)
        told = tuple(
            dataclasses.replace(each, sentence=find_sentence(each, writing.sentences)) for each in plan.triples
        )
        forced = tuple(keyword.typed for keyword in planner.keywords if keyword.form in writing.forced)
        return Story(
            plan.keywords, told, plan.notes, plan.seed, writing.title, writing.sentences, forced, self.realizer.name
        )

    def continuing(
        self,
        sentence: str,
        seed: int | None,
        strategy: str = "story",
        events: EventsLike = (),
        sentences: int | None = None,
        keep: Mapping[int, str] | None = None,
        without: Literal["schema", "plot", "ranking"] | None = None,
        watch: Watcher | None = None,
    ) -> "Job[Continuation]":
        """Return the job that continues a first sentence. `without` leaves a stage out, to measure what it adds."""
        length = self._length(sentences)
        typed, fixed, strategy = check_sentence(sentence), check_events(events, length), check_strategy(strategy)
        shown, chosen = closed(" ".join(typed.split())), check_seed(seed)
        kept = check_kept(keep or {}, length) | {0: shown}
        texts = [*kept.values(), *fixed.values()]
        self._refuse_markers(list(fixed.values()))
        if len(set(map(gist, fixed.values()))) < len(fixed):
            raise InputError("an event is given twice: a plot repeats none")
        blocklist = self._graph()[1].blocklist_for(texts)
        unplotted = for_plot(blocklist, texts)

        def acquire(event: str) -> Sequence[Piece]:
            return () if without == "schema" else self.plotting.schemas(self._graph()[0]).acquire(event, unplotted)

        def job() -> "Job[Continuation]":
            from .realizing.continuing import ContinuingSearch

            opening, plot = Opening(shown, self.plotting.event(shown), fixed, length), Plot((), ())
            if without != "plot":
                plot = yield from self.plotting.plotter.plot(opening, STRATEGIES[strategy], acquire, chosen, unplotted)
            brief = Brief(length=length, kept=kept, plot=plot.events, fixed=frozenset(fixed.values()))
            planned = Continuation(
                keywords=(),
                triples=(),
                notes=(*self.desk.notes, *[NO_SCHEMA] * (not plot.schema and not without)),
                seed=chosen,
                title="",
                sentences=(typed,),
                forced=(),
                model=self.realizer.name,
                event=opening.event,
                schema=plot.schema,
                plot=plot.events,
                strategy=strategy,
            )
            if watch:
                watch(planned)
            writing = yield from self._search(ContinuingSearch, brief, chosen, without, blocklist, watch)
            told = (typed, *writing.sentences[1:])
            return dataclasses.replace(planned, title=writing.title, sentences=told, forced=writing.forced)

        return job()

    def _length(self, sentences: int | None) -> int:
        return self.sentences if sentences is None else check_length(sentences)

    def _search(
        self,
        kind: "type[Search]",
        brief: Brief,
        seed: int,
        without: str | None,
        blocklist: Blocklist,
        watch: Watcher | None,
    ) -> "Job[Writing]":
        return kind(self.writer, brief, seed, 1 if without == "ranking" else self.drafts, blocklist).run(watch)

    def _refuse_markers(self, texts: Sequence[str]) -> None:
        if marked := next(filter(self.realizer.prompt.markers.search, texts), None):
            raise InputError(f"{marked!r} holds one of the prompt's own markers: leave out the colon")

    def _graph(self) -> tuple[View, Policy]:
        """Return the graph with the last plan's policy, unless it or the user's blocked words have changed since."""
        view, own = self._pinned or (self.desk.view(), own_words(self.desk.library.home))
        if self._policy is None or self._policy[0] != (view, own):
            self._policy = (view, own), Policy(view, own, self.allow_explicit)
        return view, self._policy[1]
