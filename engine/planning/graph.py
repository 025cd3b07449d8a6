"""The planner's questions to a store, and the answers as links."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from kg_loader.model import concept
from kg_loader.store import Row, Store

from ..triple import Triple
from .plan import Citation

EVENT_ROLES = ["HasObject", "HasSubject", "HasVerb"]
OWN_STORIES = "own-stories"  # the source of the user's own, beside the starter graph, which is "stories"
NEIGHBOURS = 100  # of a word, in each direction
ALL_NEIGHBOURS = 400  # of all keywords: the more there are, the fewer words a plan needs to add
PATHS = 12  # for each pair of directions
KIN = 30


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
    strength: float  # from 0 to 1, comparable between sources
    edges: tuple[Citation, ...]
    start_pos: str | None = None
    end_pos: str | None = None
    event: Event | None = None  # the far end, where that is an event


class Graph:
    """Each method is one file of `cypher/`."""

    def __init__(self, store: Store, keywords: int = 1) -> None:
        self._store = store
        self._limit = min(NEIGHBOURS, ALL_NEIGHBOURS // keywords)

    def neighbours(self, word: str, outgoing: Collection[str], incoming: Collection[str]) -> list[Link]:
        """Return the strongest links of those relations at a word."""
        return self._neighbours(concept(word).id, word, outgoing, incoming)

    def next_to(self, event: Event) -> list[Link]:
        """Return the links to the events that stories tell just before or after this one."""
        return self._neighbours(event.id, str(event.triple), ["IsBefore"], ["IsBefore"])

    def one_hop(self, word: str, others: Iterable[str], relations: Collection[str]) -> list[Link]:
        """Return the links from a word to any of the others."""
        ids = [concept(other).id for other in others]
        rows = self._store.run("one_hop", id=concept(word).id, others=ids, types=list(relations)) if ids else []
        return [_link(row, "r", word, row["b_name"]) for row in rows]

    def two_hops(self, first: str, second: str, relations: Collection[str]) -> list[tuple[Link, Link]]:
        """Return the paths between two words through one concept or event."""
        rows = self._store.run(
            "two_hops", a=concept(first).id, b=concept(second).id, types=list(relations), limit=PATHS
        )
        return [(_link(row, "r", first, row["n_name"]), _link(row, "s", row["n_name"], second)) for row in rows]

    def kin(self, word: str, relations: Collection[str]) -> list[Link]:
        """Return WordNet's links from a word's common senses to other words."""
        links = []
        for row in self._store.run("kin", id=concept(word).id, types=list(relations), limit=KIN):
            if row["r_weight"] < 0.5 or row["t_weight"] < 1:  # a sense weighs its tagged uses plus 1 / its rank
                continue
            own, other, end = row["own_name"], row["other_name"], row["b_name"]
            edges = (_cite(row, "r", word, own), _cite(row, "s", own, other), _cite(row, "t", end, other))
            links.append(
                Link(word, row["s_type"], end, row["r_strength"] / 2, edges, row["s_start_pos"], row["s_end_pos"])
            )
        return links

    def classes(self, words: Collection[str]) -> dict[str, str | None]:
        """Return the WordNet class of each word's commonest noun sense."""
        rows = self._store.run("senses", ids=sorted(concept(word).id for word in words)) if words else []
        return dict.fromkeys(words) | {row["word"]: row["kind"] for row in reversed(rows)}

    def _neighbours(self, node: str, name: str, outgoing: Collection[str], incoming: Collection[str]) -> list[Link]:
        # Ladybug cannot type an empty list.
        types = {"outgoing": list(outgoing) or [""], "incoming": list(incoming) or [""]}
        return [
            _link(row, "r", name, row["n_name"])
            for row in self._store.run("neighbours", id=node, first=OWN_STORIES, limit=self._limit, **types)
        ]


def _link(row: Row, edge: str, near: str, far: str) -> Link:
    start, end = (near, far) if row.get(f"{edge}_forward", True) else (far, near)
    event = None
    if row.get("n_verb"):
        event = Event(row["n_id"], Triple(row["n_subject"], row["n_verb"], row["n_object"]), row["n_position"])
    cited = (_cite(row, edge, start, end),)
    return Link(
        start,
        row[f"{edge}_type"],
        end,
        row[f"{edge}_strength"],
        cited,
        row[f"{edge}_start_pos"],
        row[f"{edge}_end_pos"],
        event,
    )


def _cite(row: Row, edge: str, start: str, end: str) -> Citation:
    return Citation(start, row[f"{edge}_type"], end, row[f"{edge}_weight"], row[f"{edge}_source"], row[f"{edge}_id"])
