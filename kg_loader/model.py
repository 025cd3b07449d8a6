"""The graph's nodes and edges, as every source writes them and every store returns them."""

import hashlib
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

EVENT_ROLES = ("HasObject", "HasSubject", "HasVerb")
PUBLIC_SOURCES = ("atomic", "conceptnet", "dbpedia", "stories", "wordnet")  # any other is the user's own
LONGEST_NAME = 200
INFOBOX_PART = r"__\d+$"  # ends an entity's id such as d:Ada_Ray__CareerStation__1, which names nothing
LABELS = {
    "c": "Concept",
    "s": "Synset",
    "e": "Event",
    "a": "Event",  # a phrase of ATOMIC's, with no subject, verb and object apart
    "d": "Entity",
    "u": "Entity",
    "o": "Class",
    "f": "Class",
    "l": "Literal",
}  # by an id's first letter
# What stands for the start of an IRI in an id. The first that fits is used.
NAMESPACES = {"d:": "http://dbpedia.org/resource/", "o:": "http://dbpedia.org/ontology/", "u:": ""}


class Node(NamedTuple):
    """A Concept, Synset, Entity, Class, Literal or Event."""

    id: str
    name: str
    label: str
    kind: str | None = None  # a synset's WordNet class, such as noun.animal, or a literal's datatype or language
    subject: str | None = None  # this and the next three are an event's
    verb: str | None = None
    object: str | None = None
    position: float | None = None  # where in a story it tends to be told, from 0 to 1
    value: str | None = None  # the whole text of a literal that is too long for a name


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


class End(NamedTuple):
    """A node as a store returns it, with the part of speech and the sense that one edge gives it."""

    id: str
    name: str
    kind: str | None = None
    position: float | None = None
    pos: str | None = None
    sense: str | None = None


class Step(NamedTuple):
    """An edge as a store returns it. Unlike weights, strengths can be compared between sources."""

    start: End
    relation: str
    end: End
    weight: float
    strength: float
    source: str

    @property
    def id(self) -> str:
        """An id that is the same after a reload, whatever the weight has become."""
        start, end = self.start, self.end
        parts = (self.source, start.id, self.relation, end.id, start.pos, start.sense, end.pos, end.sense)
        return hashlib.blake2b("\x1f".join(part or "" for part in parts).encode(), digest_size=10).hexdigest()

    def beyond(self, node: str) -> End:
        """Return the end that is not that node."""
        return self.end if self.start.id == node else self.start


class Citation(NamedTuple):
    """An edge as it is shown: by the names of its ends."""

    start: str
    relation: str
    end: str
    weight: float
    source: str
    id: str
    start_id: str
    end_id: str

    @classmethod
    def of(cls, step: Step) -> "Citation":
        start, end = step.start, step.end
        return cls(start.name, step.relation, end.name, step.weight, step.source, step.id, start.id, end.id)

    def __str__(self) -> str:
        return f"{self.start} -{self.relation}-> {self.end} ({self.source}, {round(self.weight, 2):g})"


@lru_cache(maxsize=65536)
def normalise(term: str) -> str:
    """Return the spelling under which all sources share a term: "Ice_Cream" gives "ice cream"."""
    return " ".join(unicodedata.normalize("NFC", term).lower().replace("_", " ").replace("’", "'").split())


def split_camel_case(name: str) -> str:
    """Return "NCAA Team Season" for "NCAATeamSeason"."""
    return re.sub(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name)


def concept(term: str) -> Node:
    """Return the one Concept node of an English term."""
    name = normalise(term)
    return Node(f"c:{name}", name, "Concept")


def event_id(subject: str, verb: str, thing: str) -> str:
    """Return the id of an Event node."""
    return f"e:{subject}|{verb}|{thing}"


def phrase_id(phrase: str) -> str:
    """Return the id of one of ATOMIC's events, which its spellings share."""
    return "a:" + " ".join(phrase.lower().split()).rstrip(" .")  # `normalise` would drop the blanks, "___"


def event_parts(node: str) -> list[str] | None:
    """Return the subject, verb and object in an event's id, or None for another node's."""
    return node[2:].split("|", 2) if node.startswith("e:") else None
