"""Knowledge pieces: short phrases about an event, such as "gather wood" for "make a fire"."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from kg_loader.model import Citation

from ..data import table
from ..triple import SOMEONE
from ..words.lexicon import lexicon

# For each relation of an edge, the schema's relation that it stands for.
OUTGOING = {edge: name for name, relation in table("schema").items() for edge in relation["outgoing"]}
INCOMING = {edge: name for name, relation in table("schema").items() for edge in relation["incoming"]}
PERSON = r"(?:person ?[xyz]|\b[xy])\b(?![ -]?(?:ray|box|mas))"  # as ATOMIC's crowd wrote it
SUBJECT = re.compile(rf"^(?:to|{SOMEONE}|person ?x|x|he|she|they|you)\s+")


@dataclass(frozen=True)
class Piece:
    """`edge` is where it comes from, or None if COMET wrote it. `similarity` is its cosine with `event`."""

    text: str
    relation: str
    edge: Citation | None
    event: str = ""
    similarity: float = 0.0

    def explain(self) -> str:
        return f"{self.similarity:.2f} {self.relation}: {self.text}  [{self.edge or 'written by COMET'}]"

    def to_dict(self) -> dict[str, Any]:
        edges = [self.edge._asdict()] if self.edge else []
        about = {"event": self.event, "similarity": round(self.similarity, 3)}
        return {"text": self.text, "relation": self.relation, **about, "edges": edges}


@lru_cache(maxsize=65536)
def phrase_of(name: str) -> str:
    """Return a node's name as an event is written: "thank someone" for "PersonX thanks PersonY."."""
    text, subjects = SUBJECT.subn("", " ".join(name.lower().replace("’", "'").split()).strip(" ."))
    text = re.sub(PERSON, SOMEONE, re.sub(rf"{PERSON}'s?", "their", re.sub("_{2,}", "something", text)))
    first, space, rest = text.partition(" ")
    if not subjects and not first.endswith(("ing", "s")):  # "burnt toast" is a thing
        return text
    verbs = [lemma for lemma in lexicon().lemmas(first) if lexicon().share(lemma, "verb") > (0 if subjects else 0.5)]
    return (verbs[0] if verbs else first) + space + rest
