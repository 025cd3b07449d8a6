"""The sources that `load` knows, and the graph that they join."""

import functools
import importlib
import re
from collections.abc import Sequence
from pathlib import Path

from kg_loader.curation.overlay import SOURCE as CURATION
from kg_loader.desk import Desk
from kg_loader.errors import InputError
from kg_loader.library import Library, LoadReport, Reader
from kg_loader.model import PUBLIC_SOURCES

from .data import STARTER_GRAPH

SOURCES = ("conceptnet", "wordnet", "dbpedia", "atomic", "stories", "edges")
OWN_STORIES = "own-stories"  # the source of the user's own, beside the starter graph, which is "stories"
TAKEN = (*PUBLIC_SOURCES, OWN_STORIES, CURATION)


def open_library(home: Path) -> Library:
    """Return the starter graph with whatever is loaded in the home folder."""
    return Library(home, [STARTER_GRAPH])


def load_source(desk: Desk, source: str, paths: Sequence[Path], name: str | None, min_stories: int) -> LoadReport:
    """Load a source from files, or from its official download if there are none."""
    if source not in SOURCES:
        raise InputError(f"there is no source {source!r}: choose one of {', '.join(SOURCES)}")
    name = _check_name(source, name)
    if missing := [path for path in paths if not path.exists()]:
        raise InputError(f"{missing[0]} does not exist: check the path")
    if source in {"stories", "edges"} and not paths:
        raise InputError(f"{source} have no public address: give your own files")
    if source == "atomic" and not paths:
        raise InputError("ATOMIC has no fixed address: download it from allenai/comet-atomic-2020, and give its path")
    if min_stories < 1:
        raise InputError(f"an event cannot need {min_stories} stories: give 1 or more")
    home = desk.library.home
    if not paths:
        from kg_loader import downloads

        paths = [downloads.fetch(download, home / "downloads") for download in downloads.official(source)]
    return desk.load(name, _reader(source, home, min_stories), paths)


def _check_name(source: str, name: str | None) -> str:
    if source != "edges":
        if name is not None:
            raise InputError(f"{source} has a name already: --name is for edges")
        return OWN_STORIES if source == "stories" else source
    if name is None:
        raise InputError("edges are a source of their own: name it with --name")
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,39}", name):
        raise InputError(f"{name[:50]!r} cannot name a source: use up to 40 letters, digits, hyphens and underscores")
    if name.lower() in TAKEN:
        raise InputError(f"the name {name!r} is taken by a built-in source: choose another")
    return name.lower()


def _reader(source: str, home: Path, min_stories: int) -> Reader:
    # Each is imported when asked for: nltk and spaCy take seconds.
    if source == "stories":
        from .mining.graph import read_story_graph

        return functools.partial(read_story_graph, home=home, min_stories=min_stories)
    reader: Reader = getattr(importlib.import_module(f"kg_loader.{source}"), f"read_{source}")
    return reader
