"""From the names that `--explain` and `paths` show to the nodes and edges that bear them."""

import itertools
import re
from contextlib import suppress

from .errors import InputError
from .facts import check_relation, check_term, relation_key
from .model import EVENT_ROLES, LABELS, Citation, End, Step, concept, event_id, normalise, phrase_id
from .view import View

LONGEST = 500  # characters of a name
EVENT_WORDS = 12
SHOWN = 3


def nodes_called(view: View, name: str) -> list[str]:
    """Return the ids that a name may stand for: its concept, entities and classes, a synset or an event."""
    if not name.strip() or len(name) > LONGEST or re.search("[\ud800-\udfff]", name):
        raise InputError(f"{name[:40]!a} is not a name: give a word or phrase of up to {LONGEST} characters")
    if _is_id(name):
        return [name]
    word, words = concept(name), name.split()
    named = [step.start.id for step in view.incoming([word.id], ["HasName"])]
    cuts = itertools.combinations(range(1, len(words) + 1), 2) if len(words) <= EVENT_WORDS else ()
    events = [event_id(*map(" ".join, (words[:one], words[one:two], words[two:]))) for one, two in cuts]
    return [word.id, *named, f"s:{name.strip()}", phrase_id(name), *events]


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


def entity_called(view: View, name: str) -> Step | None:
    """Return the edge from the entity of that name: the one whose title needs no qualifier, or else the best known."""
    steps = view.outgoing([name], ["HasName"]) if _is_id(name) else view.incoming([concept(name).id], ["HasName"])
    entities = (step for step in steps if LABELS.get(step.start.id[0]) == "Entity")
    return min(entities, key=lambda step: is_qualified(step.start), default=None)


def is_qualified(entity: End) -> bool:
    """Return whether its title is such as "Paris (band)"."""
    return entity.id.endswith(")")


def new_edge(view: View, start: str, relation: str, end: str) -> tuple[End, str, End]:
    """Return what an addition means: an edge that is there, a property of an entity, or a link between two words."""
    verb, first, second = check_relation(relation), *(check_term(name.removeprefix("c:")) for name in (start, end))
    with suppress(InputError):
        step = find_edge(view, start, relation, end)
        return step.start, step.relation, step.end
    properties = {relation_key(name): name for name in view.store.relations.get("dbpedia", ())}
    if relation_key(relation) in properties and not start.islower() and (subject := entity_called(view, start)):
        thing = entity_called(view, end)
        return subject.start, properties[relation_key(relation)], thing.start if thing else End(second.id, end.strip())
    if relation_key(relation) in map(relation_key, EVENT_ROLES):
        raise InputError(
            f"the graph has no such role of an event to bring back: add {end!r} with a verb as the relation"
        )
    if ids := [name for name in (start, end) if _is_id(name) and not name.startswith("c:")]:
        raise InputError(f"{verb!r} joins words, and {ids[0]!r} is another node's id: give its name")
    return End(first.id, first.name), verb, End(second.id, second.name)


def _is_id(name: str) -> bool:
    return name[1:2] == ":" and name[0] in LABELS
