import csv
import gzip

import polars as pl
import pytest
import rdflib
from rdflib import RDF, RDFS

from talegraph import InputError

from .conftest import run
from .dumps import ENTITIES, odd_triples, write_dbpedia

OWN = rdflib.Namespace("urn:talegraph:")
EDGES = [
    ("/c/en/cat/n/wn/animal", "Desires", "nap", 2.5),
    ("=1+1", "IsA", "@sum"),
    ("owl", "IsA", "bird"),
    ("a", "IsA", "b"),
]


@pytest.fixture
def curated(planner_with):
    teller = planner_with(*EDGES)
    teller.curation.block("owl", "IsA", "bird")
    teller.curation.weight("a", "IsA", "b", 7)
    teller.curation.add("wug", "lives in", "100% <wool>")
    return teller


@pytest.mark.parametrize(("name", "syntax"), [("a.ttl", "turtle"), ("a.nt.gz", "nt")])
def test_rdflib_reads_the_whole_curated_graph_back(curated, tmp_path, name, syntax):
    source = curated.load("dbpedia", write_dbpedia(tmp_path / "in.nt", ENTITIES + odd_triples())).source
    count = curated.export(tmp_path / name, sources=["conceptnet", "dbpedia", "curation"])
    with (gzip.open if name.endswith("gz") else open)(tmp_path / name, "rb") as file:
        graph = rdflib.Graph().parse(file, format=syntax)
    found = set()
    for edge in graph.subjects(RDF.type, RDF.Statement):
        start, relation, end = (graph.value(edge, part) for part in (RDF.subject, RDF.predicate, RDF.object))
        assert (start, relation, end) in graph
        details = (graph.value(edge, OWN[part]) for part in ("weight", "source", "start_sense"))
        found.add(
            (
                str(graph.value(start, RDFS.label)),
                str(graph.value(end, RDFS.label)),
                *(each and each.value for each in details),
            )
        )
    assert len(set(graph.subjects(RDF.type, RDF.Statement))) == count == source.edges + 4
    assert found >= {
        ("cat", "nap", 2.5, "conceptnet", "wn/animal"),
        ("a", "b", 7, "conceptnet", None),
        ("wug", "100% <wool>", 1, "curation", None),
        ("Paris", "France", 1, "dbpedia", None),
    }
    nodes = pl.read_parquet(source.folder / "nodes.parquet")
    assert set(nodes["name"]) <= set(map(str, graph.objects(None, RDFS.label)))
    assert list(map(str, graph.objects(None, OWN.value))) == ["long " * 2000]
    assert (rdflib.URIRef("http://dbpedia.org/resource/Paris"), RDF.type, OWN.Entity) in graph


def test_csv_is_safe_in_a_spreadsheet_and_loads_again(curated, tmp_path):
    assert run("export", "-o", tmp_path / "a.csv", "--source", "conceptnet", "--source", "curation").returncode == 0
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [(row["start"], row["end"], row["weight"]) for row in csv.DictReader(file)]
    assert rows == [("'=1+1", "'@sum", "1.0"), ("a", "b", "7.0"), ("cat", "nap", "2.5"), ("wug", "100% <wool>", "1.0")]
    folder = curated.load("edges", tmp_path / "a.csv", name="again").source.folder
    assert ("c:=1+1", "IsA", "c:@sum") in pl.read_parquet(folder / "edges.parquet").select(
        "start", "relation", "end"
    ).rows()


def test_every_source_is_exported_by_default(curated, tmp_path):
    total = sum(source["edges"] for source in curated._desk.status()["sources"])
    assert curated.export(tmp_path / "a.csv") == total == len(pl.read_csv(tmp_path / "a.csv", infer_schema=False))


def test_no_file_is_overwritten_unasked_and_bad_names_are_refused(teller, tmp_path):
    (tmp_path / "mine.csv").write_text("mine")
    for name, sources, cause in [("mine.csv", [], "exists"), ("a.xlsx", [], "no format"), ("a.nt", ["x"], "no source")]:
        with pytest.raises(InputError, match=cause):
            teller.export(tmp_path / name, sources=sources)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("mine.csv", "mine")]
