"""Keywords to a plan: match, enrich, order, and name the character."""

import dataclasses
import itertools
import random
from collections.abc import Iterator, Sequence

from kg_loader.store import Store

from ..data import word_list
from ..triple import SOMEONE, Triple
from ..words.beings import gender_of
from ..words.blocklist import Blocklist
from ..words.keywords import Keyword, understand
from ..words.lexicon import lexicon
from .choice import Choice
from .enrichment import enrichments, sequels
from .facts import Fact, Phrasing
from .graph import Graph
from .matching import denied, matches
from .plan import Origin, Plan, PlannedTriple
from .roles import Roles

SHORTEST = 3  # triples; a shorter plan gains the events that stories tell next to its own
SEQUEL_FLOOR = 1.5


def make_plan(
    keywords: Sequence[Keyword], given: Sequence[Triple], seed: int, store: Store, blocklist: Blocklist
) -> Plan:
    """Return the plan. It depends on the graph, the keywords' concepts, the given triples and the seed alone."""
    graph = Graph(store, len(keywords))
    roles = Roles(graph, {keyword.concept for keyword in keywords})
    concepts = sorted(keyword.concept for keyword in keywords if not keyword.is_name)
    phrasing = Phrasing(roles, concepts, blocklist)
    choice = Choice(concepts, seed, _user_facts(given), denied(concepts, graph, phrasing))
    # They compete, so that a far-fetched path loses to two good facts that are not joined.
    around = [fact for word in sorted(choice.uncovered()) for fact in enrichments(word, graph, phrasing)]
    choice.cover([*matches(concepts, graph, phrasing), *around])
    while sum(len(fact.triples) for fact in choice.facts) < SHORTEST:
        nearby = [sequel for fact in choice.facts for sequel in sequels(fact, graph, phrasing)]
        if not choice.extend(nearby, SEQUEL_FLOOR):
            break
    cast = _cast(keywords, choice.facts, random.Random(f"{seed} {concepts}"), blocklist)
    triples = tuple(_triples(choice.facts, concepts, keywords, itertools.cycle(cast)))
    named = {name.lower() for triple in triples for name in (triple.subject, triple.object)}
    unsupported = choice.uncovered() | ({keyword.concept for keyword in keywords if keyword.is_name} - named)
    notes = [note for keyword in keywords for note in _notes(keyword, unsupported, roles)]
    return Plan(tuple(keyword.typed for keyword in keywords), triples, tuple(notes), seed)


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


def _triples(
    facts: list[Fact], concepts: list[str], keywords: Sequence[Keyword], cast: Iterator[str]
) -> Iterator[PlannedTriple]:
    """Yield the triples in story order, with the characters' names and the user's capitals and accents."""
    spelt = {each.concept: each.form for each in keywords if not (each.form.islower() and each.form.isascii())}
    for fact in sorted(facts, key=lambda fact: fact.position):
        if fact.triples[0].origin == "user":
            yield from fact.triples
            continue
        names = spelt | ({SOMEONE: next(cast)} if any(triple.subject == SOMEONE for triple in fact.triples) else {})
        for triple in fact.triples:
            subject, thing = (names.get(part, part) for part in (triple.subject, triple.object))
            origin: Origin = "match" if len(fact.covers(concepts)) > 1 else "enrichment"
            yield dataclasses.replace(triple, subject=subject, object=thing, origin=origin)


def _notes(keyword: Keyword, unsupported: frozenset[str], roles: Roles) -> Iterator[str]:
    if keyword.concept in unsupported:
        yield f'"{keyword.typed}" has no graph support: the story uses it, but no fact stands behind it.'
    suggestion = None if keyword.is_name else lexicon().suggest(keyword.concept)
    if suggestion and not roles.wordnet_class(keyword.concept):
        yield f'"{keyword.typed}" is used as typed. Did you mean "{suggestion}"?'
