"""The planner's questions to the graph, and the answers as links."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from kg_loader.model import EVENT_ROLES, PUBLIC_SOURCES, Citation, Step, concept, event_parts
from kg_loader.view import Hop, View

from ..data import table
from ..triple import Triple

NEIGHBOURS = 70  # of a word, in each direction
ALL_NEIGHBOURS = 280  # of all keywords: the more there are, the fewer words a plan needs to add
KIN = 30
REMEMBERED = 50_000  # words' classes, which plan after plan asks for

_CLASSES: WeakKeyDictionary[View, dict[str, str | None]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Event:
    """A triple that stories attest."""

    id: str
    triple: Triple
    position: float


@dataclass(frozen=True)
class Link:
    """Two terms joined by an edge, or by a WordNet pointer with the two senses that lead to it."""

    start: str
    relation: str
    end: str
    strength: float  # from 0 to 1 in a public source, and more where the user has had a say
    steps: tuple[Step, ...]
    start_pos: str | None = None
    end_pos: str | None = None
    event: Event | None = None  # the far end, where that is an event

    @property
    def edges(self) -> tuple[Citation, ...]:
        return tuple(map(Citation.of, self.steps))

    @property
    def is_own(self) -> bool:
        """Whether the user or a curator supplied it."""
        return self.steps[0].source not in PUBLIC_SOURCES


class Graph:
    """One plan's view of the graph. It asks nothing twice."""

    def __init__(self, current: Callable[[], View], keywords: int = 1) -> None:
        self._current = current
        self.view = view = current()
        self._limit = min(NEIGHBOURS, ALL_NEIGHBOURS // keywords)
        self._links: dict[Hop, list[Link]] = {}
        self._senses: dict[str, list[Step]] = {}
        self._classes = _CLASSES.setdefault(view, {})
        own_verbs = {name for name in view.own_relations if name == name.lower()}
        self.relations = frozenset({*table("relations")["readings"], *own_verbs})  # those that can be phrased
        denials = frozenset(table("relations")["denials"])
        self._events = frozenset[str](), frozenset(EVENT_ROLES)
        self._claims = self.relations, self.relations - {"IsA"}  # a hub has thousands of kinds
        self._denials = denials, denials

    def catch_up(self) -> None:
        """Ask the graph as it is now. While a judge thinks, a load may close the earlier store."""
        self.view = self._current()

    def around(self, words: Iterable[str]) -> list[Link]:
        """Return the words' events, claims and denials, fetched in one go."""
        return self._fetch(
            [Hop(concept(word).id, *ways) for word in words for ways in (self._events, self._claims, self._denials)]
        )

    def neighbours(self, word: str, outgoing: Collection[str], incoming: Collection[str]) -> list[Link]:
        """Return the strongest links of those relations at a word."""
        return self._fetch([Hop(concept(word).id, frozenset(outgoing), frozenset(incoming))])

    def events(self, word: str) -> list[Link]:
        """Return the links to the commonest events that hold a word."""
        return self.neighbours(word, *self._events)

    def claims(self, word: str) -> list[Link]:
        """Return the strongest links at a word that can be phrased."""
        return self.neighbours(word, *self._claims)

    def denials(self, word: str) -> list[Link]:
        """Return the strongest negative links at a word."""
        return self.neighbours(word, *self._denials)

    def after(self, event: Event) -> list[Link]:
        """Return the links to the events that stories tell just after this one."""
        return self._fetch([Hop(event.id, frozenset(["IsBefore"]), frozenset())])

    def one_hop(self, words: Collection[str]) -> list[Link]:
        """Return all links between two of the words that can be phrased."""
        ids = [concept(word).id for word in words] if len(words) > 1 else []
        return [_link(step) for step in self.view.between(ids, ids, self.relations) if step.start.id != step.end.id]

    def roles(self, events: Iterable[Event], words: Iterable[str]) -> dict[str, list[Link]]:
        """Return for each event its links to any of the words."""
        links = defaultdict(list)
        steps = self.view.between((event.id for event in events), (concept(word).id for word in words), EVENT_ROLES)
        for step in sorted(steps, key=lambda step: step.end.id):
            links[step.start.id].append(_link(step, step.end.id))
        return links

    def kin(
        self, words: Collection[str], relations: Collection[str], among: Collection[str] | None = None
    ) -> list[Link]:
        """Return WordNet's links from the words' common senses to other words: "lager" reaches "beer" over IsA."""
        # A sense weighs its tagged uses plus 1 / its rank.
        senses = [step for step in self._senses_of(words) if step.weight >= 0.5]
        pointers = _by_start(self.view.outgoing((step.end.id for step in senses), relations))
        targets = {step.end.id for steps in pointers.values() for step in steps}
        names: dict[str, list[Step]] = defaultdict(list)
        for step in self.view.incoming(targets, ["HasSense"]) if among is None else self._senses_of(among):
            names[step.end.id] += [step] * (step.weight >= 1)
        paths = [
            (own, pointer, name) for own in senses for pointer in pointers[own.end.id] for name in names[pointer.end.id]
        ]
        return [
            Link(
                own.start.name,
                pointer.relation,
                name.start.name,
                own.strength / 2,
                (own, pointer, name),
                pointer.start.pos,
                pointer.end.pos,
            )
            for own, pointer, name in sorted(paths, key=lambda path: (-path[0].weight, -path[2].weight))[:KIN]
        ]

    def classes(self, words: Collection[str]) -> dict[str, str | None]:
        """Return the WordNet class of each word's commonest noun sense."""
        if len(self._classes) > REMEMBERED:
            self._classes.clear()
        if missing := [word for word in words if word not in self._classes]:
            senses = [step for step in self._senses_of(missing) if step.start.pos == "n"]
            senses.sort(key=lambda step: (-step.weight, step.end.kind or ""), reverse=True)
            self._classes |= dict.fromkeys(missing) | {step.start.name: step.end.kind for step in senses}
        return {word: self._classes[word] for word in words}

    def _senses_of(self, words: Iterable[str]) -> list[Step]:
        ids = sorted({concept(word).id for word in words})
        missing = [node for node in ids if node not in self._senses]
        found = _by_start(self.view.outgoing(missing, ["HasSense"]))
        self._senses |= {node: found[node] for node in missing}
        return [step for node in ids for step in self._senses[node]]

    def _fetch(self, hops: list[Hop]) -> list[Link]:
        missing = [hop for hop in hops if hop not in self._links]
        for hop, steps in zip(missing, self.view.strongest(missing, self._limit), strict=True):
            self._links[hop] = [_link(step, hop.node) for step in steps]
        return [link for hop in hops for link in self._links[hop]]


def _by_start(steps: Iterable[Step]) -> dict[str, list[Step]]:
    grouped = defaultdict(list)
    for step in steps:
        grouped[step.start.id].append(step)
    return grouped


def _link(step: Step, near: str = "") -> Link:
    far, event = step.beyond(near), None
    if parts := event_parts(far.id):
        event = Event(far.id, Triple(*parts), 0.5 if far.position is None else far.position)
    start, end = step.start, step.end
    return Link(start.name, step.relation, end.name, step.strength, (step,), start.pos, end.pos, event)
