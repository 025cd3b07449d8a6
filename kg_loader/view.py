"""The graph as plans see it: a store's edges under the curators' overlay.

Every question is one hop. Longer paths are joined from hops, so that a curated edge counts at every step of them, and
so that no hop through a hub is unbounded.
"""

import functools
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from .curation.overlay import Overlay
from .model import PUBLIC_SOURCES, Step
from .store import Store


class Hop(NamedTuple):
    """A node, and the relations to follow from it in each direction."""

    node: str
    outgoing: frozenset[str]
    incoming: frozenset[str]

    def leaves(self, step: Step) -> bool:
        return step.start.id == self.node and step.relation in self.outgoing

    def arrives(self, step: Step) -> bool:
        return step.end.id == self.node and step.relation in self.incoming


class View:
    """Each answer is sorted, the strongest first, and is the same on every store."""

    def __init__(self, store: Store, overlay: Overlay, sources: Collection[str] | None = None) -> None:
        self.store, self.overlay = store, overlay
        self._run = functools.partial(store.run, sources=sources)
        added = {step.relation for step in overlay.additions}
        self.relations = frozenset(added.union(*store.relations.values()))
        self.own_relations = added.union(
            *(found for name, found in store.relations.items() if name not in PUBLIC_SOURCES)
        )

    def only(self, sources: Collection[str]) -> "View":
        """Return the graph of some sources alone, under the same curation."""
        return View(self.store, self.overlay, sources)

    def strongest(self, hops: Sequence[Hop], limit: int) -> list[list[Step]]:
        """Return for each hop up to `limit` loaded edges in each direction, and the curated ones."""
        calls = [
            {
                "id": hop.node,
                "outgoing": sorted(self.relations & hop.outgoing),
                "incoming": sorted(self.relations & hop.incoming),
            }
            for hop in hops
        ]
        is_void = not any(call["outgoing"] or call["incoming"] for call in calls)
        found = [[]] * len(hops) if is_void else self._run("strongest", calls, limit)
        return [self._bounded(hop, _sorted(steps), limit) for hop, steps in zip(hops, found, strict=True)]

    def outgoing(self, nodes: Iterable[str], relations: Collection[str]) -> list[Step]:
        """Return all edges of those relations from the nodes."""
        return self._hop("outgoing", set(nodes), relations)

    def incoming(self, nodes: Iterable[str], relations: Collection[str]) -> list[Step]:
        """Return all edges of those relations to the nodes."""
        return self._hop("incoming", set(nodes), relations)

    def between(self, starts: Iterable[str], ends: Iterable[str], relations: Collection[str]) -> list[Step]:
        """Return all edges of those relations from some nodes to some others."""
        others = set(ends)
        steps = self._hop("between", set(starts), relations, others=sorted(others)) if others else []
        return [step for step in steps if step.end.id in others]

    def every(self, source: str, relations: Collection[str]) -> list[Step]:
        """Return all edges of those relations as one source has them, in any order and without curation."""
        types = sorted(set(self.store.relations[source]).intersection(relations))
        return self.store.run("every", [{"types": types}], sources=[source])[0] if types else []

    def _bounded(self, hop: Hop, found: list[Step], limit: int) -> list[Step]:
        steps = list(filter(hop.leaves, found))[:limit] + list(filter(hop.arrives, found))[:limit]
        curated = list(self.overlay.added.get(hop.node, ()))
        # A heavier weight may lift an edge that the limit cut off.
        if weighed := [
            each for each in self.overlay.weighed.get(hop.node, ()) if each.relation in hop.outgoing | hop.incoming
        ]:
            starts, types, ends = (
                sorted({getattr(each, part) for each in weighed}) for part in ("start", "relation", "end")
            )
            curated += self._run("between", [{"ids": starts, "others": ends, "types": types}])[0]
        return _sorted(self.overlay.apply(steps + [step for step in curated if hop.leaves(step) or hop.arrives(step)]))

    def _hop(self, query: str, nodes: set[str], relations: Collection[str], **more: object) -> list[Step]:
        types = self.relations.intersection(relations)
        if not nodes or not types:
            return []
        (steps,) = self._run(query, [{"ids": sorted(nodes), "types": sorted(types), **more}])
        for node in nodes & self.overlay.added.keys():
            steps += [
                step
                for step in self.overlay.added[node]
                if step.relation in types and (step.end if query == "incoming" else step.start).id == node
            ]
        return _sorted(self.overlay.apply(steps))


def _sorted(steps: Iterable[Step]) -> list[Step]:
    return sorted(set(steps), key=lambda step: (-step.strength, step.source, step.start.id, step.relation, step.end.id))
