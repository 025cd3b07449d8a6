"""External enrichment: facts around one keyword, or around an event already planned."""

import dataclasses
import math
from collections.abc import Collection, Iterator

from ..data import table
from ..triple import SOMEONE
from ..words.lexicon import lexicon
from .facts import Fact, Phrasing, cite, from_template
from .fit import similarity
from .graph import Graph

ENOUGH = 3  # facts of a word's own, below which it borrows from its kind
RARE = 0.08  # what an event loses for each factor of e by which it is rarer than the word's commonest
UNATTESTED = 0.25  # what a fact that is no event loses instead
PARENTS = 2
BORROWED = 0.5  # what a fact loses by being about the word's kind
FRAME = 0.3  # the worth of a bare verb


def enrichments(word: str, graph: Graph, phrasing: Phrasing) -> list[Fact]:
    """Return the facts that hold the word."""
    # A definition is no plot, unless the user thought it worth giving.
    links = graph.events(word) + [link for link in graph.claims(word) if link.relation != "IsA" or link.is_own]
    facts = list(_by_custom([fact for fact in phrasing.facts(links) if fact.covers([word])]))
    if len(facts) < ENOUGH:
        facts += filter(phrasing.is_fit, [*_inherited(word, graph, phrasing), *_framed(word, graph)])
    return facts


def sequels(planned: Fact, keywords: Collection[str], graph: Graph, phrasing: Phrasing) -> Iterator[Fact]:
    """Yield the events that stories tell after a planned one, and those about the thing that it brings in."""
    if (event := planned.event) is None:
        return
    yield from phrasing.facts(graph.after(event))
    for thing in {event.triple.subject, event.triple.object} - {"", SOMEONE, *keywords}:
        if lexicon().share(thing, "noun") > 0.5:
            facts = phrasing.facts(graph.events(thing))
            yield from (fact for fact in facts if thing in (fact.triples[0].subject, fact.triples[0].object))


def _by_custom(facts: list[Fact]) -> Iterator[Fact]:
    """Mark down the events that are rare for the word: stories do say "someone be expensive", but by a slip."""
    edges = [fact.triples[0].edges[0] for fact in facts]
    usual = {edge.source: edge.weight for edge in sorted(edges, key=lambda edge: edge.weight) if edge.weight > 0}
    for fact, edge in zip(facts, edges, strict=True):
        loss = RARE * math.log(usual[edge.source] / edge.weight) if fact.event and edge.weight > 0 else UNATTESTED
        yield dataclasses.replace(fact, worth=fact.worth - loss)


def _inherited(word: str, graph: Graph, phrasing: Phrasing) -> Iterator[Fact]:
    """Yield "someone drink lager" from "lager IsA beer" and "someone drink beer"."""
    roles = phrasing.roles
    if not (roles.cast(word, None, "thing") or roles.cast(word, None, "actor")):
        return
    links = [
        link for link in graph.kin([word], ["IsA"]) + graph.neighbours(word, ["IsA"], []) if phrasing.is_usable(link)
    ]
    # The kind's events are about its commonest sense, so that must be of the word's class.
    links = [link for link in links if link.end != word and roles.wordnet_class(link.end) == roles.wordnet_class(word)]
    for link in sorted(links, key=lambda link: (-link.strength - similarity(word, link.end), link.end))[:PARENTS]:
        for fact in phrasing.facts(graph.neighbours(link.end, [], ["HasObject"])):
            (triple,) = fact.triples
            if triple.object == link.end and triple.subject != word and not triple.verb.startswith("be"):
                borrowed = dataclasses.replace(triple, object=word, edges=link.edges + triple.edges)
                yield Fact((borrowed,), fact.worth - BORROWED, fact.position)


def _framed(word: str, graph: Graph) -> Iterator[Fact]:
    """Yield "someone snore" from WordNet's frame "Somebody ----s"."""
    for link in graph.neighbours(word, ["HasFrame"], []):
        if template := table("relations")["frames"].get(link.end):
            yield Fact((cite(from_template(template, verb=word), link.edges),), FRAME, 0.5)
            return
