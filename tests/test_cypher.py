"""Ladybug can answer wrongly with no error, so every query is held against plain Python, small and at full size."""

import random
from collections import defaultdict
from importlib import resources

import pytest

from kg_loader.building import merged_tables
from kg_loader.library import Library
from kg_loader.model import Edge, Node, concept

ODD_WORDS = [f"w{number}" for number in range(25)] + ['x"}) detach delete n //', "back\\", 'o\'clock, "sharp"']
REAL_WORDS = ["cat", "dog", "nap", "sleep", "water", "house", "drink", "beer", "go", "school", "book", "eat", "food"]
TYPES = ["IsA", "Causes", "FormOf", "Desires", "AtLocation", "DerivedFrom", "HasObject", "HasVerb", "PartOf"]


def fill(paths, tables):
    rng = random.Random(0)
    synsets = [tables.add_node(Node(f"s:{number}", f"s{number}", "Synset", f"k{number % 3}")) for number in range(20)]
    words = [tables.add_node(concept(word)) for word in ODD_WORDS]
    for starts, relations, ends in [(words, TYPES, words)] * 6 + [
        (words, ["HasSense"], synsets),
        (synsets, TYPES, synsets),
    ]:
        for _ in range(80):
            weight = rng.choice([0.3, 0.5, 1, 2, 7])
            tables.add_edge(Edge(rng.choice(starts), rng.choice(relations), rng.choice(ends), weight, rng.choice("nv")))


class Reference:
    def __init__(self, library, words):
        nodes, edges = (frame.collect() for frame in merged_tables(library.sources()))
        self.names, self.kinds = (dict(nodes.select("id", column).rows()) for column in ("name", "kind"))
        self.adjacent = defaultdict(list)
        for edge in edges.drop("start_sense", "end_sense", "end_pos").iter_rows(named=True):
            self.adjacent[edge["start"], True].append((edge, edge["end"]))
            self.adjacent[edge["end"], False].append((edge, edge["start"]))
        self.ids = [concept(word).id for word in [*words, "absent word"]]
        self.store = library.open()

    def steps(self, node, forward, types):
        return [(edge, far) for edge, far in self.adjacent[node, forward] if edge["relation"] in types]

    def cases(self):
        """Yield a node, some nodes, some relations and a limit."""
        rng = random.Random(1)
        for node in self.ids * 3:
            yield (
                node,
                rng.sample(self.ids, rng.randint(1, 9)),
                rng.sample(TYPES, rng.randint(1, 9)),
                rng.choice([1, 3, 120]),
            )


@pytest.fixture(scope="module", params=["random", "real"])
def graph(request, tmp_path_factory):
    if request.param == "real":
        reference = Reference(request.getfixturevalue("real_teller")._library, REAL_WORDS)
    else:
        library = Library(tmp_path_factory.mktemp("graph"))
        library.load("random", fill, [])
        reference = Reference(library, ODD_WORDS)
    yield reference
    reference.store.close()


def columns(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def test_every_query_has_a_test_here():
    files = [file.name for file in resources.files("kg_loader.cypher").iterdir() if file.name.endswith(".cypher")]
    assert {f"test_{name.removesuffix('.cypher')}" for name in files} <= globals().keys()


def test_neighbours(graph):
    for node, _, types, limit in graph.cases():
        expected = []
        for forward, wanted in ((True, types), (False, types[-3:])):
            best = sorted(
                graph.steps(node, forward, wanted),
                key=lambda step: (step[0]["source"] != "stories", -step[0]["strength"], step[0]["id"]),
            )
            expected += [(forward, edge["id"], edge["relation"], edge["weight"], far) for edge, far in best[:limit]]
        rows = graph.store.run("neighbours", id=node, outgoing=types, incoming=types[-3:], first="stories", limit=limit)
        assert sorted(columns(rows, "r_forward", "r_id", "r_type", "r_weight", "n_id")) == sorted(expected)


def test_one_hop(graph):
    for node, others, types, _ in graph.cases():
        expected = [(edge["id"], graph.names[far]) for edge, far in graph.steps(node, True, types) if far in others]
        rows = graph.store.run("one_hop", id=node, others=others, types=types)
        assert columns(rows, "r_id", "b_name") == sorted(expected)


def test_two_hops(graph):
    for node, (other, *_), types, limit in graph.cases():
        expected = []
        for ways in ((True, True), (True, False), (False, True), (False, False)):
            paths = [
                (-(first["strength"] + second["strength"]), first["id"], second["id"], middle)
                for first, middle in graph.steps(node, ways[0], types)
                for second, end in graph.steps(middle, ways[1], types)
                if end == other
            ]
            expected += [(*ways, *path[1:]) for path in sorted(paths)[:limit]]
        rows = graph.store.run("two_hops", a=node, b=other, types=types, limit=limit)
        assert sorted(columns(rows, "r_forward", "s_forward", "r_id", "s_id", "n_id")) == sorted(expected)


def test_kin(graph):
    for node, _, types, limit in graph.cases():
        paths = [
            (-sense["weight"], -back["weight"], sense["id"], pointer["id"], back["id"], graph.names[word])
            for sense, own in graph.steps(node, True, ["HasSense"])
            for pointer, other in graph.steps(own, True, types)
            for back, word in graph.steps(other, False, ["HasSense"])
        ]
        rows = graph.store.run("kin", id=node, types=types, limit=limit)
        assert columns(rows, "r_id", "s_id", "t_id", "b_name") == [path[2:] for path in sorted(paths)[:limit]]


def test_senses(graph):
    for _, nodes, _, _ in graph.cases():
        expected = [
            (graph.names[node], -edge["weight"], graph.kinds[far])
            for node in nodes
            for edge, far in graph.steps(node, True, ["HasSense"])
            if edge["start_pos"] == "n"
        ]
        rows = graph.store.run("senses", ids=nodes)
        assert [(row["word"], -row["weight"], row["kind"]) for row in rows if row["kind"]] == sorted(expected)


def test_children(graph):
    for _, nodes, types, _ in graph.cases():
        expected = {graph.names[far] for node in nodes for _, far in graph.steps(node, False, types)}
        rows = graph.store.run("children", ids=nodes, types=types)
        assert [row["name"] for row in rows if row["name"]] == sorted(expected)
