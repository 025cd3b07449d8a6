"""Ladybug can answer wrongly with no error, so every query is held against plain Python."""

import random
from contextlib import closing
from importlib import resources

import pytest

from benchmarks.reference import Reference
from kg_loader.desk import Desk
from kg_loader.library import Library
from kg_loader.model import Edge, Node, concept

from .conftest import log_in

ODD_WORDS = [f"w{number}" for number in range(25)] + ['x"}) detach delete n //', "back\\", 'o\'clock, "sharp"']
REAL_WORDS = ["cat", "dog", "nap", "sleep", "water", "house", "drink", "beer", "go", "school", "book", "eat", "food"]
TYPES = ["IsA", "Causes", "FormOf", "Desires", "AtLocation", "DerivedFrom", "HasObject", "HasVerb", "PartOf"]


def fill(paths, tables):
    rng = random.Random(tables.source)
    synsets = [tables.add_node(Node(f"s:{number}", f"s{number}", "Synset", f"k{number % 3}")) for number in range(20)]
    words = [tables.add_node(concept(word)) for word in ODD_WORDS]
    for starts, relations, ends in [(words, TYPES, words)] * 6 + [(words, ["HasSense"], synsets)]:
        for _ in range(80):
            weight = rng.choice([0.3, 0.5, 1, 2, 7])
            tables.add_edge(Edge(rng.choice(starts), rng.choice(relations), rng.choice(ends), weight, rng.choice("nv")))


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    library = Library(tmp_path_factory.mktemp("graph"))
    for name in ("conceptnet", "wordnet", "own"):
        library.load(name, fill, [])
    return library


def check(library, store, words):
    reference = Reference(library.sources(), [concept(word).id for word in [*words, "absent word"]])
    files = {file.name for file in resources.files("kg_loader.cypher").iterdir() if file.name.endswith(".cypher")}
    assert {f"{query}.cypher" for query, _, _, expected in reference.cases() if expected} == files
    assert list(reference.disagreements(store)) == []
    (narrowed,) = store.run("outgoing", [{"ids": reference.nodes, "types": TYPES}], sources=["conceptnet"])
    assert {step.source for step in narrowed} == {"conceptnet"}


def test_the_embedded_store_on_a_random_graph(library):
    with closing(library.open()) as store:
        check(library, store, ODD_WORDS)


def test_the_embedded_store_on_the_real_graph(real_teller):
    check(real_teller._desk.library, real_teller._desk.view().store, REAL_WORDS)


def test_neo4j_on_a_random_graph(library, server, monkeypatch):
    log_in(server, monkeypatch)
    with closing(Desk(library)) as desk:
        desk.sync()
        check(library, desk.view().store, ODD_WORDS)
