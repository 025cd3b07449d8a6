"""What the log's entries do to the edges that a store returns."""

import math
from collections import defaultdict
from collections.abc import Iterable

from ..model import EVENT_ROLES, End, Step, event_parts
from .entry import Entry, in_force

SOURCE = "curation"
ADDED = 2.0  # the strength of an added edge of weight 1: above that of any loaded one
DOUBLING = 0.5  # the strength that an edge gains when its weight is doubled
MOST = 4.0  # that it can gain or lose

Key = tuple[str, str, str]


def key_of(start: str, relation: str, end: str) -> Key:
    """Return what an entry about that edge holds for. An event is one fact, so its roles stand and fall together."""
    return (start, "", "") if relation in EVENT_ROLES and event_parts(start) else (start, relation, end)


class Overlay:
    """Of a block and an addition of one edge, the later wins. So does the later of two weights."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self.blocked: set[Key] = set()
        self.weights: dict[Key, float] = {}
        self.weighed: dict[str, list[Entry]] = defaultdict(list)  # by either end
        additions: dict[Key, Step] = {}
        for entry in in_force(entries):
            key = key_of(entry.start, entry.relation, entry.end)
            if entry.action == "block":
                self.blocked.add(key)
            elif entry.action == "add":
                self.blocked.discard(key)
                self.weights.pop(key, None)
                additions[entry.start, entry.relation, entry.end] = _added(entry)
            elif entry.weight:
                self.weights[key] = entry.weight
                for node in {entry.start, entry.end}:
                    self.weighed[node].append(entry)
        self.additions = list(additions.values())
        self.added: dict[str, list[Step]] = defaultdict(list)  # by either end
        for step in self.additions:
            for node in {step.start.id, step.end.id}:
                self.added[node].append(step)

    def apply(self, steps: list[Step]) -> list[Step]:
        """Return the edges less the blocked ones, with the curators' weights."""
        if not self.blocked and not self.weights:
            return steps
        return [mended for step in steps if (mended := self._mend(step))]

    def _mend(self, step: Step) -> Step | None:
        key = key_of(step.start.id, step.relation, step.end.id)
        if not self.blocked.isdisjoint([key, (step.start.id, "", ""), (step.end.id, "", "")]):
            return None
        if (weight := self.weights.get(key)) is None:
            return step
        return step._replace(weight=weight, strength=step.strength + _gain(step.weight, weight))


def _added(entry: Entry) -> Step:
    start, end = End(entry.start, entry.start_name or entry.start[2:]), End(entry.end, entry.end_name or entry.end[2:])
    weight = entry.weight or 1.0
    return Step(start, entry.relation, end, weight, ADDED + _gain(1, weight), SOURCE)


def _gain(old: float, new: float) -> float:
    return max(-MOST, min(MOST, DOUBLING * math.log2(new / max(old, 0.01))))
