"""Keyword sets to measure on: drawn from single stories, and CommonGen's."""

import json
import random
from pathlib import Path

from kg_loader.home import find_home
from kg_loader.tally import Tally
from talegraph.corpus.files import read_stories


def from_stories(path: Path, count: int, seed: int) -> list[list[str]]:
    """Return 3 to 5 nouns, verbs and adjectives from each of `count` random stories."""
    from talegraph.extraction.keywords import draw_keywords  # spaCy, only in the process that needs it
    from talegraph.extraction.parser import load_parser, parse

    rng = random.Random(seed)
    stories = rng.sample(list(read_stories([path], Tally())), count)
    parsed = parse(load_parser(find_home()), (each.sentences for each in stories))
    return [draw_keywords(story, rng) for story in parsed]


def from_commongen(path: Path) -> list[list[str]]:
    """Return the concept sets without their part-of-speech tags."""
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [[concept.rpartition("_")[0] for concept in row["concept_set"]] for row in rows]
