"""The sources that `load` knows, and the graph that they join."""

import functools
from collections.abc import Sequence
from pathlib import Path

from kg_loader.errors import InputError
from kg_loader.library import Library, LoadReport, Reader

from .data import STARTER_GRAPH
from .planning.graph import OWN_STORIES

SOURCES = ("conceptnet", "wordnet", "stories")


def open_library(home: Path) -> Library:
    """Return the starter graph with whatever is loaded in the home folder."""
    return Library(home, [STARTER_GRAPH])


def load_source(library: Library, source: str, paths: Sequence[Path], min_stories: int = 1) -> LoadReport:
    """Load a source from files, or from its official download if there are none."""
    if source not in SOURCES:
        raise InputError(f"there is no source {source!r}: choose one of {', '.join(SOURCES)}")
    if missing := [path for path in paths if not path.exists()]:
        raise InputError(f"{missing[0]} does not exist: check the path")
    if source == "stories" and not paths:
        raise InputError("stories have no public address, and the starter graph is always there: give your own files")
    if min_stories < 1:
        raise InputError(f"an event cannot need {min_stories} stories: give 1 or more")
    if not paths:
        from kg_loader import downloads

        paths = [downloads.fetch(downloads.official(source), library.home / "downloads")]
    return library.load(
        OWN_STORIES if source == "stories" else source, _reader(source, library.home, min_stories), paths
    )


def _reader(source: str, home: Path, min_stories: int) -> Reader:
    # Each is imported when asked for: nltk and spaCy take seconds.
    if source == "conceptnet":
        from kg_loader.conceptnet import read_conceptnet

        return read_conceptnet
    if source == "wordnet":
        from kg_loader.wordnet import read_wordnet

        return read_wordnet
    from .mining.graph import read_story_graph

    return functools.partial(read_story_graph, home=home, min_stories=min_stories)
