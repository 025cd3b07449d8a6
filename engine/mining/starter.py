"""Rebuilds the shipped starter graph, lexicon and phrases: `python -m talegraph.mining.starter STORIES`."""

import sys
from collections.abc import Sequence
from pathlib import Path

from spacy.tokens import Doc
from tqdm import tqdm

from kg_loader.home import find_home
from kg_loader.library import write_source
from kg_loader.tables import Tables

from ..corpus.files import read_stories
from ..data import LEXICON, PHRASES, STARTER_GRAPH
from ..extraction.parser import load_parser, parse
from .graph import mine_graph
from .lexicon import MIN_STORIES, mine_lexicon
from .phrases import mine_phrases


def rebuild(paths: Sequence[Path]) -> None:
    """Mine them from the story files, keeping only what two or more stories attest."""
    tables = Tables("stories")
    stories = [story.sentences for story in read_stories(paths, tables.tally)]
    parsed: list[list[Doc]] = []
    for story in tqdm(parse(load_parser(find_home()), stories), "Parsing", len(stories), unit="story"):
        for sentence in story:
            sentence.tensor = sentence.tensor[:0].copy()  # most of a parse's memory
        parsed.append(story)
    mine_graph(parsed, tables, MIN_STORIES)
    print(write_source(STARTER_GRAPH, tables, paths).record())
    mine_lexicon(parsed, LEXICON)
    mine_phrases(map(" ".join, stories), PHRASES)


if __name__ == "__main__":
    rebuild([Path(argument) for argument in sys.argv[1:]])
