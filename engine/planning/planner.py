"""Keywords to a plan: match, enrich, order, and name the character."""

import dataclasses
import itertools
import random
from collections.abc import Iterator, Sequence

from kg_loader.store import Store

from ..data import word_list
from ..triple import SOMEONE, Triple
from ..words.beings import is_given_name
from ..words.keywords import Keyword, understand
from ..words.lexicon import lexicon
from ..words.safety import Blocklist
from .choice import Choice
from .enrichment import enrichments, sequels
from .facts import Fact, Phrasing
from .graph import Graph
from .matching import denied, matches
from .plan import Plan, PlannedTriple
from .roles import Roles

SHORTEST = 3  # triples; a shorter plan gains the events that stories tell next to its own
SEQUEL_FLOOR = 1.5


def make_plan(
    keywords: Sequence[Keyword], given: Sequence[Triple], seed: int, store: Store, blocklist: Blocklist
) -> Plan:
    """Return the plan. It depends on the graph, the keywords' concepts, the given triples and the seed alone."""
    graph = Graph(store)
    roles = Roles(graph, {keyword.concept for keyword in keywords})
    names = [keyword.form for keyword in keywords if keyword.is_name and _may_be_person(keyword, roles)]
    concepts = sorted(keyword.concept for keyword in keywords if keyword.form not in names)
    phrasing = Phrasing(roles, concepts, blocklist)
    choice = Choice(concepts, seed, _user_facts(given), denied(concepts, graph, phrasing))
    # They compete, so that a far-fetched path loses to two good facts that are not joined.
    around = [fact for word in sorted(choice.uncovered()) for fact in enrichments(word, graph, phrasing)]
    choice.cover([*matches(concepts, graph, phrasing), *around])
    while sum(len(fact.triples) for fact in choice.facts) < SHORTEST:
        nearby = [sequel for fact in choice.facts if fact.event for sequel in sequels(fact.event, graph, phrasing)]
        if not choice.add_best(nearby, SEQUEL_FLOOR):
            break
    cast = names or [each.form for each in understand([triple.subject for triple in given]) if each.is_name][:1]
    cast = cast or [random.Random(f"{seed} {concepts}").choice(sorted(word_list("beings", "cast")))]
    triples = _triples(choice.facts, concepts, keywords, itertools.cycle(cast))
    notes = [note for keyword in keywords if keyword.form not in names for note in _notes(keyword, choice, roles)]
    return Plan(tuple(keyword.typed for keyword in keywords), tuple(triples), tuple(notes), seed)


def _may_be_person(keyword: Keyword, roles: Roles) -> bool:
    """An unknown word with a capital is a character, unless WordNet knows it as something else ("Tbilisi")."""
    return is_given_name(keyword.form.split()[0]) or roles.wordnet_class(keyword.concept) in (None, "noun.person")


def _user_facts(given: Sequence[Triple]) -> Iterator[Fact]:
    position = 0.0
    for triple in given:
        fact = Fact((PlannedTriple(triple.subject, triple.verb, triple.object, "user"),), 0, 0)
        position = max(position, lexicon().position(fact.terms))  # they keep the user's order
        yield dataclasses.replace(fact, position=position)


def _triples(
    facts: list[Fact], concepts: list[str], keywords: Sequence[Keyword], cast: Iterator[str]
) -> Iterator[PlannedTriple]:
    proper = {keyword.concept: keyword.form for keyword in keywords if not keyword.form.islower()}
    for fact in sorted(facts, key=lambda fact: fact.position):
        character = next(cast) if any(triple.subject == SOMEONE for triple in fact.triples) else SOMEONE
        for triple in fact.triples:
            yield (
                triple
                if triple.origin == "user"
                else dataclasses.replace(
                    triple,
                    subject=character if triple.subject == SOMEONE else proper.get(triple.subject, triple.subject),
                    object=proper.get(triple.object, triple.object),
                    origin="match" if len(fact.covers(concepts)) > 1 else "enrichment",
                )
            )


def _notes(keyword: Keyword, choice: Choice, roles: Roles) -> Iterator[str]:
    if keyword.concept in choice.uncovered():
        yield f'"{keyword.typed}" has no graph support: the story uses it, but no fact stands behind it.'
    suggestion = lexicon().suggest(keyword.concept)
    if suggestion and not roles.wordnet_class(keyword.concept):
        yield f'"{keyword.typed}" is used as typed. Did you mean "{suggestion}"?'
