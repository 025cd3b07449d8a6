"""How two words connect: the strongest paths of up to three edges."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from .errors import InputError
from .model import LABELS, Citation, Step
from .naming import nodes_called
from .view import Hop, View

PATHS = 10
MOST_PATHS = 100
NEIGHBOURS = 150  # that a hop follows in each direction
NAMESAKES = 8  # the best known entities of a name
HUB = 2000  # facts that mention an entity
TWINS = 3  # edges between the same two nodes that longer paths go over

_Steps = tuple[Step, ...]


@dataclass(frozen=True)
class Path:
    """Edges in order from the first word to the second, each in its own direction."""

    nodes: tuple[str, ...]
    edges: tuple[Citation, ...]

    @property
    def names(self) -> list[str]:
        """The names of its nodes."""
        named = {
            node: name for edge in self.edges for node, name in ((edge.start_id, edge.start), (edge.end_id, edge.end))
        }
        return [named[node] for node in self.nodes]

    def __str__(self) -> str:
        return "\n".join([" - ".join(self.names), *(f"    {edge}" for edge in self.edges)])


@dataclass(frozen=True)
class Paths:
    """The paths between two words, and a link that opens them in Neo4j Browser."""

    start: str
    end: str
    paths: tuple[Path, ...]
    link: str | None

    def __str__(self) -> str:
        return "\n".join(map(str, self.paths))

    def to_dict(self) -> dict[str, Any]:
        """Return them as JSON values."""
        paths = [{"nodes": path.names, "edges": [edge._asdict() for edge in path.edges]} for path in self.paths]
        return {"start": self.start, "end": self.end, "paths": paths, "link": self.link}


def find_paths(view: View, first: str, second: str, limit: int = PATHS) -> tuple[Path, ...]:
    """Return the shortest first, and of equally short ones those whose weakest edge is strongest."""
    if not 1 <= limit <= MOST_PATHS:
        raise InputError(f"{limit} paths were asked for: ask for 1 to {MOST_PATHS}")
    starts, ends = _nodes(view, first), _nodes(view, second)
    if starts == ends:
        raise InputError(f"{first!r} and {second!r} are one word: give two")
    starts = starts - ends or starts
    found: list[_Steps] = []
    for paths in _by_length(view, starts, ends - starts):
        found += sorted(paths, key=lambda steps: (-min(step.strength for step in steps), [step.id for step in steps]))
        if len(found) >= limit:
            break
    return tuple(_path(steps, starts) for steps in found[:limit])


def _nodes(view: View, name: str) -> set[str]:
    called = nodes_called(view, name)
    entities = [node for node in called if LABELS[node[0]] == "Entity"]
    return set(called) - set(entities[NAMESAKES:])


def _by_length(view: View, starts: set[str], ends: set[str]) -> Iterator[list[_Steps]]:
    yield [(step,) for step in _joining(view, starts, ends)]
    near, far = (_around(view, nodes, starts | ends) for nodes in (starts, ends))
    # A middle node may be among the strongest neighbours of only one of the words.
    for known, other, nodes in ((near, far, ends), (far, near, starts)):
        for step in sorted(_joining(view, known.keys() - other.keys(), nodes), key=lambda step: -step.strength):
            other[step.start.id if step.end.id in nodes else step.end.id].append(step)
    both = near.keys() & far.keys()
    yield [(one, two) for node in both for one in near[node][:TWINS] for two in far[node][:TWINS]]
    yield [
        (near[one][0], step, far[two][0])
        for step in _joining(view, near.keys() - both, far.keys() - both)
        for one, two in [(step.start.id, step.end.id) if step.start.id in near else (step.end.id, step.start.id)]
    ]


def _joining(view: View, some: set[str], others: set[str]) -> set[Step]:
    return {*view.between(some, others, view.relations), *view.between(others, some, view.relations)}


def _around(view: View, nodes: set[str], avoided: set[str]) -> dict[str, list[Step]]:
    """Return the edges to each neighbour."""
    neighbours = defaultdict(list)
    # Millions of equal edges may point to a class or a country. Paths over those are found from the other word.
    names = view.outgoing((node for node in nodes if LABELS[node[0]] == "Entity"), ["HasName"])
    hubs = {step.start.id for step in names if step.weight > HUB} | {node for node in nodes if node.startswith("o:")}
    hops = [Hop(node, view.relations, frozenset() if node in hubs else view.relations) for node in sorted(nodes)]
    for hop, steps in zip(hops, view.strongest(hops, NEIGHBOURS), strict=True):
        for step in steps:
            if (other := step.beyond(hop.node).id) not in avoided:
                neighbours[other].append(step)
    return neighbours


def _path(steps: _Steps, starts: set[str]) -> Path:
    nodes = [steps[0].start.id if steps[0].start.id in starts else steps[0].end.id]
    for step in steps:
        nodes.append(step.beyond(nodes[-1]).id)
    return Path(tuple(nodes), tuple(map(Citation.of, steps)))
