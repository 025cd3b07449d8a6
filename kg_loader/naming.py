"""From the names that `--explain` and `paths` show to the nodes and edges that bear them."""

import itertools
import re

from .errors import InputError
from .facts import relation_key
from .model import LABELS, Citation, Step, concept, event_id, normalise
from .view import View

LONGEST = 500  # characters of a name
EVENT_WORDS = 12
SHOWN = 3


def nodes_called(view: View, name: str) -> list[str]:
    """Return the ids that a name may stand for: its concept, entities and classes, a synset or an event."""
    if not name.strip() or len(name) > LONGEST or re.search("[\ud800-\udfff]", name):
        raise InputError(f"{name[:40]!a} is not a name: give a word or phrase of up to {LONGEST} characters")
    if name[1:2] == ":" and name[0] in LABELS:
        return [name]
    word, words = concept(name), name.split()
    named = [step.start.id for step in view.incoming([word.id], ["HasName"])]
    cuts = itertools.combinations(range(1, len(words) + 1), 2) if len(words) <= EVENT_WORDS else ()
    events = [event_id(*map(" ".join, (words[:one], words[one:two], words[two:]))) for one, two in cuts]
    return [word.id, *named, f"s:{name.strip()}", *events]


def find_edge(view: View, start: str, relation: str, end: str) -> Step:
    """Return the edge that the names and the relation fit. Its twins in other sources count as the same."""
    ends = {*nodes_called(view, end)}
    starts = nodes_called(view, start)
    steps = [
        step
        for step in view.outgoing(starts, view.relations)
        if step.end.id in ends or normalise(step.end.name) == normalise(end)
    ]
    found = {
        (step.start.id, step.relation, step.end.id): step
        for step in steps
        if relation_key(step.relation) == relation_key(relation)
    }
    if len(found) > 1:
        choices = "; ".join(" ".join(map(repr, key)) for key in sorted(found)[:SHOWN])
        raise InputError(f"{len(found)} edges have those names: give the ends by id, as one of {choices}")
    if not found:
        nearby = [str(Citation.of(step)) for step in steps + view.between(ends, starts, view.relations)]
        cure = f"did you mean {' or '.join(nearby[:SHOWN])}?" if nearby else "`talegraph paths` shows how they connect"
        raise InputError(f"the graph has no edge {start} -{relation}-> {end}: {cure}")
    return found.popitem()[1]
