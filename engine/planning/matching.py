"""Internal matching: facts on the paths of one and two hops between keywords."""

import dataclasses
import itertools
from collections.abc import Iterator, Sequence

from ..data import table
from .facts import Fact, Phrasing
from .fit import similarity
from .graph import EVENT_ROLES, Graph
from .roles import ANYONE

PAIRS = 6  # all those of 4 keywords; of more, the most related
KIN_PAIRS = 3  # WordNet points only between words that are close
DETOUR = 0.6  # what a path loses by passing through a third concept
WORDNET_POINTERS = ["Causes", "Entails", "IsA", "MadeOf", "PartOf"]


def matches(concepts: Sequence[str], graph: Graph, phrasing: Phrasing) -> Iterator[Fact]:
    """Yield the facts that join two keywords."""
    relations = list(table("relations")["readings"])
    for word in concepts if len(concepts) > 1 else ():
        others = [other for other in concepts if other != word]
        yield from phrasing.facts(graph.one_hop(word, others, relations))
    pairs = sorted(itertools.combinations(sorted(concepts), 2), key=lambda pair: -similarity(*pair))[:PAIRS]
    for word in sorted({word for pair in pairs[:KIN_PAIRS] for word in pair}):
        yield from phrasing.facts(link for link in graph.kin(word, WORDNET_POINTERS) if link.end in concepts)
    paths = [path for pair in pairs for path in graph.two_hops(*pair, relations + EVENT_ROLES)]
    detours = [path for path in paths if not path[0].event and all(map(phrasing.is_usable, path))]
    detours = [path for path in detours if ANYONE.isdisjoint((path[0].start, path[0].end))]  # "person" joins anything
    phrasing.roles.look_up(end for first, _ in detours for end in (first.start, first.end))
    for first, second in paths:
        if first.event and (fact := phrasing.event_fact(first.event, first.edges + second.edges, first.strength)):
            yield fact
    for first, second in detours:
        if (one := phrasing.fact(first)) and (other := phrasing.fact(second)) and (fact := _joined(one, other)):
            yield fact


def denied(concepts: Sequence[str], graph: Graph, phrasing: Phrasing) -> set[str]:
    """Return the triples that negative edges at the keywords forbid: "cat want bath" for cat NotDesires bath."""
    denials = table("relations")["denials"]
    links = [link for word in concepts for link in graph.neighbours(word, denials, denials)]
    affirmed = (dataclasses.replace(link, relation=denials[link.relation]) for link in links)
    return {str(triple) for fact in phrasing.facts(affirmed) for triple in fact.triples}


def _joined(one: Fact, other: Fact) -> Fact | None:
    one, other = sorted((one, other), key=lambda fact: fact.position)
    triples = tuple({str(triple): triple for triple in one.triples + other.triples}.values())
    # "water be hot" with "water be cold" joins nothing.
    if len({(triple.subject, triple.verb) for triple in triples}) < len(triples) or len(triples) > 3:
        return None
    return Fact(triples, (one.worth + other.worth) / 2 - DETOUR, (one.position + other.position) / 2)
