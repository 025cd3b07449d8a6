"""Who does what to what, and which event follows which, as counts of stories."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from spacy.tokens import Doc
from tqdm import tqdm

from kg_loader.errors import InputError
from kg_loader.model import Edge, Node, concept, event_id, normalise
from kg_loader.tables import Tables

from ..corpus.files import read_stories
from ..data import word_list
from ..extraction.parser import load_parser, parse
from ..extraction.triples import Statement, extract_qualities, extract_statements
from ..triple import SOMEONE, Triple


def read_story_graph(paths: Sequence[Path], tables: Tables, home: Path, min_stories: int) -> None:
    """Add the events that `min_stories` or more of the files' stories attest."""
    stories = [story.sentences for story in read_stories(paths, tables.tally, split="train")]
    parsed = tqdm(parse(load_parser(home), stories), "Parsing", len(stories), unit="story", delay=1)
    if not mine_graph(parsed, tables, min_stories):
        raise InputError(f"no event is told in {min_stories} or more of these stories: give more stories, in English")


def mine_graph(stories: Iterable[Sequence[Doc]], tables: Tables, min_stories: int) -> int:
    """Add an Event node for each attested triple, joined to its words and to what comes next. Return how many."""
    positions: dict[Triple, list[float]] = defaultdict(list)
    ends: dict[Triple, tuple[str, str]] = {}  # the main verb, and the object's part of speech
    chains: Counter[tuple[Triple, Triple]] = Counter()
    for story in stories:
        told: dict[Triple, int] = {}
        for statement in extract_statements(story):
            if triple := _generalise(statement):
                told.setdefault(triple, statement.sentence)
                ends.setdefault(triple, (statement.action, "n" if statement.object else "a"))
        # The next event, or the one after it.
        chains.update(pair for step in (1, 2) for pair in zip(told, itertools.islice(told, step, None), strict=False))
        for triple, sentence in extract_qualities(story):
            if _is_plain(triple):
                told.setdefault(triple, sentence)
                ends.setdefault(triple, ("be", "a"))
        for triple, sentence in told.items():
            positions[triple].append(sentence / max(len(story) - 1, 1))
    ids = {}
    for triple, seen in positions.items():
        if len(seen) >= min_stories:
            ids[triple] = _add_event(triple, *ends[triple], seen, tables)
    for (first, second), count in chains.items():
        if count >= min_stories and ids[first] != ids[second]:
            tables.add_edge(Edge(ids[first], "IsBefore", ids[second], count))
    return len(ids)


def event_nodes(story: Sequence[Doc]) -> set[str]:
    """Return the ids of the events whose chains the story adds to."""
    triples = filter(None, map(_generalise, extract_statements(story)))
    return {event_id(triple.subject, triple.verb, triple.object) for triple in triples}


def _generalise(statement: Statement) -> Triple | None:
    """Return the triple with "someone" for Tom, I and she, or None where that leaves it saying nothing."""
    triple, subject, thing = statement.triple, statement.subject, statement.object
    # A "they" that was not resolved may as well be things.
    if (thing and thing.named and thing.kind == "person") or subject.name == "they" or not _is_plain(triple):
        return None
    return Triple(SOMEONE if subject.named and subject.kind == "person" else triple.subject, triple.verb, triple.object)


def _is_plain(triple: Triple) -> bool:
    """Return whether it is made of words, and about something in particular."""
    is_vague = triple.subject in word_list("grammar", "vague_nouns")
    return not is_vague and re.fullmatch(r"[^\W_]+([ '’.-]{1,2}[^\W_]+)*", str(triple)) is not None


def _add_event(triple: Triple, action: str, object_pos: str, seen: list[float], tables: Tables) -> str:
    position = round(sum(seen) / len(seen), 2)
    key = event_id(triple.subject, triple.verb, triple.object)
    event = tables.add_node(Node(key, str(triple), "Event", None, triple.subject, triple.verb, triple.object, position))
    roles = [("HasSubject", triple.subject, "n"), ("HasVerb", action, "v"), ("HasObject", triple.object, object_pos)]
    for relation, word, pos in roles:
        if normalise(word) not in {"", SOMEONE}:
            tables.add_edge(Edge(event, relation, tables.add_node(concept(word)), len(seen), end_pos=pos))
    return event
