"""Keywords to a plot: a goal, an obstacle and an outcome, each chosen from what the graph proposes."""

import dataclasses
import gc
import math
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from kg_loader.view import View

from ..triple import Step, Triple
from ..words.blocklist import Blocklist
from ..words.keywords import Keyword
from .cast import cast_of, named, suits
from .choice import Choice, Option
from .enrichment import enrichments, sequels
from .entities import instances, true_facts
from .facts import Fact, Phrasing
from .graph import Graph
from .matching import denied, matches
from .notes import notes_on
from .plan import Plan, PlannedTriple
from .roles import Roles
from .steps import as_step, step_of

STEPS: tuple[Step, ...] = ("goal", "obstacle", "outcome")
ALTERNATIVES = 6
SHORTEST = 2  # triples; a plot with fewer is filled with facts that only set the scene
# The scores below which a fact is worse than none: for the graph's own choice, a judge's, and a plan that is short.
FLOOR, JUDGED_FLOOR, SHORT_FLOOR = 1.9, 1.2, 0.5


@contextmanager
def _uncollected() -> Iterator[None]:
    """A plan's thousands of passing objects hold no cycles, yet would set off a 50 ms collection every few plans."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class Planner:
    """Makes one plan. It depends on the graph, the keywords' concepts, the given triples and the seed alone.

    `best` takes the graph's own choice for each step. A judge goes through `open_steps`, and takes from `options`.
    """

    @_uncollected()
    def __init__(
        self,
        keywords: Sequence[Keyword],
        given: Sequence[Triple],
        exact: bool,
        seed: int,
        view: Callable[[], View],
        blocklist: Blocklist,
        notes: Sequence[str],
    ) -> None:
        """With `exact`, the plan is the given triples alone."""
        self.keywords, self.seed, self.blocklist = keywords, seed, blocklist
        self._notes = tuple(notes)
        self._graph = graph = Graph(view, len(keywords))
        self._concepts = concepts = sorted(keyword.concept for keyword in keywords if not keyword.is_name)
        self._phrasing = phrasing = Phrasing(Roles(graph, {each.concept for each in keywords}), concepts, blocklist)
        phrasing.prepare(graph.around(concepts))
        self._choice = Choice(concepts, seed, denied(concepts, graph, phrasing))
        around = [fact for word in concepts for fact in enrichments(word, graph, phrasing)]
        self._facts = [*matches(concepts, graph, phrasing), *around]
        self._known = true_facts(keywords, graph, phrasing)
        self._given, self._is_exact = [str(triple) for triple in given], exact
        self.character = cast_of(
            keywords,
            given,
            [each for each, facts in self._known.items() if facts],
            random.Random(f"{seed} {concepts}"),
            blocklist,
        )
        for triple in given:
            self.take(self._attested(triple))
        if not exact:
            self._add_owed()

    @_uncollected()
    def best(self) -> Plan:
        """Return the plan of the graph's own choices."""
        for step in self.open_steps():
            for option in self.options(step, FLOOR)[:1]:
                self.take(option.fact)
        self._fill([fact for fact in self._facts if len(fact.triples) > 1])  # paths that join two keywords
        # Events that only describe a word are too often slips of the parser.
        self._fill([fact for fact in self._facts if not fact.event or step_of(fact.triples[0]) != "setting"])
        if self._is_short():
            self._choice.extend(instances(self._concepts, self._graph, self._phrasing), SHORT_FLOOR)
        return self.plan()

    def open_steps(self) -> list[Step]:
        """Return those that neither the user nor a curator has settled."""
        taken = {triple.step for fact in self._choice.facts for triple in fact.triples}
        return [] if self._is_exact else [step for step in STEPS if step not in taken]

    def options(self, step: Step, floor: float = JUDGED_FLOOR) -> list[Option]:
        """Return the facts that could be that step, best first: those of the keywords, and of the steps so far."""
        facts = self._facts
        if not self._is_exact and not all(fact.triples[0].edges for fact in self._choice.facts):
            # A plot of the user's own making is only added to.
            facts = self._new(facts)
        steps = filter(None, (as_step(fact, step) for fact in [*facts, *self._sequels()]))
        return self._choice.ranked((fact for fact in steps if suits(fact, self.character)), floor)

    def alternatives(self) -> list[PlannedTriple]:
        """Return the best few triples for each step that are not in the plan."""
        options = (option for step in STEPS for option in self.options(step, SHORT_FLOOR)[:ALTERNATIVES])
        return [self.triples([option.fact])[0] for option in options]

    def catch_up(self) -> None:
        """Call this after a pause."""
        self._graph.catch_up()

    def take(self, fact: Fact) -> None:
        self._choice.facts.append(fact)

    def triples(self, facts: Sequence[Fact] | None = None) -> tuple[PlannedTriple, ...]:
        """Return the triples of some facts, or else of all that are chosen, in story order and with names."""
        if facts is not None:
            return named(facts, self.keywords, self.character)
        # The user's triples fill the places that they get, in the user's order.
        ordered = named(self._choice.facts, self.keywords, self.character)
        own = (self.triples([fact])[0] for fact in self._choice.facts[: len(self._given)])
        return tuple(
            dataclasses.replace(next(own, each), origin="user") if str(each) in self._given else each
            for each in ordered
        )

    def plan(self) -> Plan:
        """Return the plan of what has been taken. If that is little, names get a second true fact."""
        self._fill()
        triples, uncovered = self.triples(), self._choice.uncovered()
        known = {word for fact in self._facts for word in fact.covers(uncovered)}
        notes = notes_on(self.keywords, triples, uncovered, known, self._phrasing.roles, self._is_exact)
        return Plan(tuple(keyword.typed for keyword in self.keywords), triples, (*notes, *self._notes), self.seed)

    def _sequels(self) -> list[Fact]:
        planned = (fact for fact in self._choice.facts if fact.event)
        return [each for fact in planned for each in sequels(fact, self._concepts, self._graph, self._phrasing)]

    def _attested(self, triple: Triple) -> Fact:
        """Return a user's triple with its edges if the graph proposes it too, as when a plan is edited."""
        for fact in [
            *self._true(),
            *self._facts,
            *self._sequels(),
            *instances(self._concepts, self._graph, self._phrasing),
        ]:
            parts = [dataclasses.replace(fact, triples=(each,)) for each in fact.triples]
            for reading in [*filter(None, (as_step(fact, step) for step in STEPS)), *parts]:
                if reading.triples[0].verb == triple.verb and str(self.triples([reading])[0]) == str(triple):
                    return reading
        return Fact((PlannedTriple(triple.subject, triple.verb, triple.object, "user"),), 0, 0)

    def _add_owed(self) -> None:
        """Take what no judge may pass over: a curator's fact for each keyword, and a true one for each name."""
        choice = self._choice
        curated = [_placed(fact) for fact in self._facts if fact.is_curated]
        while choice.extend(self._new(curated), -math.inf):
            pass
        before = len(choice.facts)
        for keyword in sorted(self._known, key=lambda keyword: keyword.concept):
            if not any(fact.covers([keyword.concept]) for fact in choice.facts[before:]):
                choice.extend(self._known[keyword], -math.inf)

    def _fill(self, facts: Sequence[Fact] = ()) -> None:
        """Lengthen a short plan with those of the facts that bring in a keyword, and with true ones."""
        while self._is_short() and self._choice.extend([*self._new(facts), *self._true()], SHORT_FLOOR):
            pass

    def _new(self, facts: Sequence[Fact]) -> list[Fact]:
        """Return those that bring in a keyword."""
        uncovered = self._choice.uncovered()
        return [fact for fact in facts if fact.covers(uncovered)]

    def _true(self) -> list[Fact]:
        return [fact for known in self._known.values() for fact in known]

    def _is_short(self) -> bool:
        return self._choice.length() < SHORTEST and not self._is_exact


def _placed(fact: Fact) -> Fact:
    """Return a curator's fact as the goal or the obstacle, if it reads as one."""
    return (step_of(fact.triples[0]) != "outcome" and as_step(fact, step_of(fact.triples[0]))) or fact
