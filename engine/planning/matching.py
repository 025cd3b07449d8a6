"""Internal matching: facts on the paths of one and two hops between keywords."""

import dataclasses
import itertools
from collections.abc import Iterator, Sequence

from kg_loader.model import normalise

from ..data import table
from .facts import Fact, Phrasing
from .fit import similarity
from .graph import Event, Graph, Link
from .roles import ANYONE

PAIRS = 6  # all those of 4 keywords; of more, the most related
KIN_PAIRS = 3  # WordNet points only between words that are close
DETOURS = 12  # of a pair
DETOUR = 0.6  # what a path loses by passing through a third concept
WORDNET_POINTERS = ["Causes", "Entails", "IsA", "MadeOf", "PartOf"]


def matches(concepts: Sequence[str], graph: Graph, phrasing: Phrasing) -> Iterator[Fact]:
    """Yield the facts that join two keywords."""
    if len(concepts) < 2:
        return
    pairs = sorted(itertools.combinations(sorted(concepts), 2), key=lambda pair: -similarity(*pair))[:PAIRS]
    kin = graph.kin({word for pair in pairs[:KIN_PAIRS] for word in pair}, WORDNET_POINTERS, concepts)
    yield from phrasing.facts(graph.one_hop(concepts) + kin)
    yield from _shared_events(concepts, graph, phrasing)
    for first, second in (path for pair in pairs for path in _detours(*pair, graph, phrasing)):
        if (one := phrasing.fact(first)) and (other := phrasing.fact(second)) and (fact := _joined(one, other)):
            yield fact


def denied(concepts: Sequence[str], graph: Graph, phrasing: Phrasing) -> set[str]:
    """Return the triples that negative edges at the keywords forbid: "cat want bath" for cat NotDesires bath."""
    denials = table("relations")["denials"]
    links = [link for word in concepts for link in graph.denials(word)]
    affirmed = (dataclasses.replace(link, relation=denials[link.relation]) for link in links)
    return {str(triple).lower() for fact in phrasing.facts(affirmed) for triple in fact.triples}


def _shared_events(concepts: Sequence[str], graph: Graph, phrasing: Phrasing) -> Iterator[Fact]:
    """Yield those of each keyword's events that hold another keyword too."""
    events = {link.event for word in concepts for link in graph.events(word) if link.event}
    shared = [event for event in events if len(_words(event).intersection(concepts)) > 1]
    for first, *others in graph.roles(shared, concepts).values():
        edges = first.edges + tuple(link.edges[0] for link in others if link.end != first.end)
        if first.event and len(edges) > 1 and (fact := phrasing.event_fact(first.event, edges, first.strength)):
            yield fact


def _words(event: Event) -> set[str]:
    return {normalise(event.triple.subject), *event.triple.verb.split(), normalise(event.triple.object)}


def _detours(first: str, second: str, graph: Graph, phrasing: Phrasing) -> list[tuple[Link, Link]]:
    """Return the strongest paths through a concept that is among the strongest neighbours of both words."""
    onward: dict[str, list[Link]] = {}
    for link in graph.claims(second):
        onward.setdefault(link.start if link.end == second else link.end, []).append(link)
    paths = [
        (one, other)
        for one in graph.claims(first)
        if ANYONE.isdisjoint((one.start, one.end))  # "person" joins anything
        for other in onward.get(one.start if one.end == first else one.end, ())
        if phrasing.is_usable(one) and phrasing.is_usable(other)
    ]
    return sorted(paths, key=lambda path: -path[0].strength - path[1].strength)[:DETOURS]


def _joined(one: Fact, other: Fact) -> Fact | None:
    one, other = sorted((one, other), key=lambda fact: fact.position)
    triples = tuple({str(triple): triple for triple in one.triples + other.triples}.values())
    # "water be hot" with "water be cold" joins nothing.
    if len({(triple.subject, triple.verb) for triple in triples}) < len(triples) or len(triples) > 3:
        return None
    return Fact(triples, (one.worth + other.worth) / 2 - DETOUR, (one.position + other.position) / 2)
