"""Keywords to a plan: match, enrich, order, and name the character."""

import dataclasses
import gc
import itertools
import math
import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from kg_loader.view import View

from ..data import word_list
from ..triple import SOMEONE, Triple
from ..words.beings import gender_of
from ..words.blocklist import Blocklist
from ..words.keywords import Keyword, understand
from ..words.lexicon import lexicon
from .choice import Choice
from .enrichment import enrichments, sequels
from .entities import instances, true_facts
from .facts import Fact, Phrasing
from .graph import Graph
from .matching import denied, matches
from .plan import Origin, Plan, PlannedTriple
from .roles import Roles

SHORTEST = 3  # triples
SEQUEL_FLOOR, SECOND_FLOOR = 1.5, 0.5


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


@_uncollected()
def make_plan(
    keywords: Sequence[Keyword], given: Sequence[Triple], seed: int, view: View, blocklist: Blocklist
) -> Plan:
    """Return the plan. It depends on the graph, the keywords' concepts, the given triples and the seed alone."""
    graph = Graph(view, len(keywords))
    roles = Roles(graph, {keyword.concept for keyword in keywords})
    concepts = sorted(keyword.concept for keyword in keywords if not keyword.is_name)
    phrasing = Phrasing(roles, concepts, blocklist)
    phrasing.prepare(graph.around(concepts))
    choice = Choice(concepts, seed, _user_facts(given), denied(concepts, graph, phrasing))
    # They compete, so that a far-fetched path loses to two good facts that are not joined.
    around = [fact for word in sorted(choice.uncovered()) for fact in enrichments(word, graph, phrasing)]
    choice.cover([*matches(concepts, graph, phrasing), *around])
    _add_true_facts(choice, true_facts(keywords, graph, phrasing))
    _lengthen(choice, concepts, graph, phrasing)
    cast = _cast(keywords, choice.facts, random.Random(f"{seed} {concepts}"), blocklist)
    triples = tuple(_triples(choice.facts, keywords, itertools.cycle(cast)))
    named = {name.lower() for triple in triples for name in (triple.subject, triple.object)}
    doubtful = choice.uncovered() | {keyword.concept for keyword in keywords if keyword.is_name}
    unsupported = doubtful - {keyword.concept for keyword in keywords if keyword.form.lower() in named}
    notes = [note for keyword in keywords for note in _notes(keyword, unsupported, roles)]
    return Plan(tuple(keyword.typed for keyword in keywords), triples, tuple(notes), seed)


def _add_true_facts(choice: Choice, known: dict[Keyword, list[Fact]]) -> None:
    """Give each named keyword one, and a second if the plan is short."""
    before = len(choice.facts)
    ordered = sorted(known, key=lambda keyword: keyword.concept)
    for keyword in ordered:
        if not any(fact.covers([keyword.concept]) for fact in choice.facts[before:]):
            choice.extend(known[keyword], -math.inf)
    if choice.length() < SHORTEST:
        choice.extend((fact for keyword in ordered for fact in known[keyword]), SECOND_FLOOR)


def _lengthen(choice: Choice, concepts: list[str], graph: Graph, phrasing: Phrasing) -> None:
    """Add to a short plan the events that stories tell next to its own, and at most one instance of a keyword."""
    examples = list(instances(concepts, graph, phrasing)) if choice.length() < SHORTEST else []
    while choice.length() < SHORTEST:
        nearby = [sequel for fact in choice.facts for sequel in sequels(fact, graph, phrasing)]
        if not choice.extend(nearby + examples, SEQUEL_FLOOR):
            return
        examples = [] if choice.facts[-1] in examples else examples


def _cast(keywords: Sequence[Keyword], facts: list[Fact], rng: random.Random, blocklist: Blocklist) -> list[str]:
    """Return the characters: the names among the keywords, else the one in the user's triples, else a new one."""
    if names := [keyword.form for keyword in keywords if keyword.is_name]:
        return names
    subjects = [triple.subject for fact in facts for triple in fact.triples if triple.origin == "user"]
    if names := [each.form for each in understand(subjects) if each.is_name or each.form.istitle()]:
        return names[:1]
    is_woman = any(term in word_list("beings", "female_events") for fact in facts for term in fact.terms)
    names = [name for name in sorted(word_list("beings", "cast")) if not is_woman or gender_of(name) == "female"]
    return [rng.choice([name for name in names if not blocklist.find(name)] or [SOMEONE])]


def _user_facts(given: Sequence[Triple]) -> Iterator[Fact]:
    position = 0.0
    for triple in given:
        fact = Fact((PlannedTriple(triple.subject, triple.verb, triple.object, "user"),), 0, 0)
        position = max(position, lexicon().position(fact.terms))  # they keep the user's order
        yield dataclasses.replace(fact, position=position)


def _triples(facts: list[Fact], keywords: Sequence[Keyword], cast: Iterator[str]) -> Iterator[PlannedTriple]:
    """Yield the triples in story order, with the characters' names and the user's capitals and accents."""
    spelt = {each.concept: each.form for each in keywords if not (each.form.islower() and each.form.isascii())}
    for fact in sorted(facts, key=lambda fact: fact.position):
        if fact.triples[0].origin == "user":
            yield from fact.triples
            continue
        names = spelt | ({SOMEONE: next(cast)} if any(triple.subject == SOMEONE for triple in fact.triples) else {})
        for triple in fact.triples:
            subject, thing = (names.get(part, part) for part in (triple.subject, triple.object))
            origin: Origin = "match" if len(fact.covers(each.concept for each in keywords)) > 1 else "enrichment"
            yield dataclasses.replace(triple, subject=subject, object=thing, origin=origin)


def _notes(keyword: Keyword, unsupported: frozenset[str], roles: Roles) -> Iterator[str]:
    if keyword.concept in unsupported:
        yield f'"{keyword.typed}" has no graph support: the story uses it, but no fact stands behind it.'
    suggestion = None if keyword.is_name else lexicon().suggest(keyword.concept)
    if suggestion and not roles.wordnet_class(keyword.concept):
        yield f'"{keyword.typed}" is used as typed. Did you mean "{suggestion}"?'
