"""The graph's nodes and edges, as every source writes them."""

import hashlib
import unicodedata
from typing import NamedTuple


class Node(NamedTuple):
    """A Concept, Synset, Class or Event. Only events have the last four fields."""

    id: str
    name: str
    label: str
    kind: str | None = None  # a synset's WordNet class, such as noun.animal
    subject: str | None = None
    verb: str | None = None
    object: str | None = None
    position: float | None = None  # where in a story it tends to be told, from 0 to 1


class Edge(NamedTuple):
    """A directed edge between two node ids. Its weight is the source's own."""

    start: str
    relation: str
    end: str
    weight: float
    start_pos: str | None = None
    start_sense: str | None = None
    end_pos: str | None = None
    end_sense: str | None = None

    def id(self, source: str) -> str:
        """Return an id that is the same after a reload, whatever the weight has become."""
        key = "\x1f".join([source, *(str(part or "") for part in self[:3] + self[4:])])
        return hashlib.blake2b(key.encode(), digest_size=10).hexdigest()


def normalise(term: str) -> str:
    """Return the spelling under which all sources share a term: "Ice_Cream" gives "ice cream"."""
    return " ".join(unicodedata.normalize("NFC", term).lower().replace("_", " ").replace("’", "'").split())


def concept(term: str) -> Node:
    """Return the one Concept node of an English term."""
    name = normalise(term)
    return Node(f"c:{name}", name, "Concept")
