import bz2
import gzip
import sqlite3

import polars as pl
import pytest
from conceptnet_lite.db import load_dump_to_db

from kg_loader.conceptnet import read_conceptnet
from kg_loader.desk import Desk
from kg_loader.library import Library
from talegraph import InputError
from talegraph.planning.graph import Graph

from .dumps import assertion, write_conceptnet


def load(home, path):
    return Library(home).load("conceptnet", read_conceptnet, [path])


def table(report, name):
    return pl.read_parquet(report.source.folder / f"{name}.parquet")


def test_every_spelling_of_a_term_is_one_concept_and_edges_keep_their_senses(home, tmp_path):
    edges = [
        ("cat", "Desires", "nap"),
        ("/c/en/cat/n", "IsA", "pet"),
        ("/c/en/cat/n/wn/animal", "IsA", "/c/en/feline/n"),
    ]
    report = load(home, write_conceptnet(tmp_path / "a.csv", edges))
    assert table(report, "nodes")["name"].to_list() == ["cat", "feline", "nap", "pet"]
    assert table(report, "edges").select("end", "start_pos", "start_sense", "end_pos").rows() == [
        ("c:nap", None, None, None),
        ("c:feline", "n", "wn/animal", "n"),
        ("c:pet", "n", None, None),
    ]


def test_opposite_edges_each_keep_their_direction_and_weight(home, tmp_path):
    load(home, write_conceptnet(tmp_path / "a.csv", [("fire", "Causes", "heat", 1.0), ("heat", "Causes", "fire", 9.0)]))
    links = Graph(Desk(Library(home)).view).neighbours("fire", ["Causes"], ["Causes"])
    assert {(link.start, link.end, link.edges[0].weight) for link in links} == {
        ("fire", "heat", 1.0),
        ("heat", "fire", 9.0),
    }


def test_links_and_other_languages_make_no_node_and_are_counted(home, tmp_path):
    edges = [("cat", "ExternalURL", "http://example.org/cat"), ("/c/fr/chat", "Synonym", "cat"), ("dog", "IsA", "pet")]
    report = load(home, write_conceptnet(tmp_path / "a.csv", edges))
    assert table(report, "nodes")["name"].to_list() == ["dog", "pet"]
    assert report.source.skipped == {"link to another site": 1, "another language": 1}


@pytest.mark.parametrize(
    "bad",
    [assertion("/x/cat", "IsA", "pet"), assertion("/c/en/", "IsA", "pet"), assertion("a", "IsA", "b", "heavy"), "oops"],
)
def test_a_bad_line_between_good_ones_is_reported_with_its_number(home, tmp_path, bad):
    report = load(home, write_conceptnet(tmp_path / "a.csv", [("cat", "IsA", "pet"), bad, ("dog", "IsA", "pet")]))
    assert (report.source.read, report.source.kept, report.source.edges) == (3, 2, 2)
    assert "a.csv line 2" in str(report)


def test_an_edge_keeps_its_id_through_a_reload_with_another_weight(home, tmp_path):
    desk = Desk(Library(home))
    load(home, write_conceptnet(tmp_path / "a.csv", [("cat", "IsA", "pet", 1)]))
    (first,) = desk.view().outgoing(["c:cat"], ["IsA"])
    report = load(home, write_conceptnet(tmp_path / "b.csv", [("ant", "IsA", "bug"), ("cat", "IsA", "pet", 5)]))
    assert [(step.id, step.weight) for step in desk.view().outgoing(["c:cat"], ["IsA"])] == [(first.id, 5)]
    assert "Replaced the earlier load of a.csv" in str(report)


def test_the_database_of_conceptnet_lite_gives_the_same_tables_as_its_dump(home, tmp_path):
    edges = [
        ("/c/en/cat/n/wn/animal", "IsA", "/c/en/feline/n", 2.5),
        ("café", "dbpedia/knownFor", "ice cream"),
        ("cat", "HasA", "tail"),
        ("cat", "ExternalURL", "http://example.org/cat"),
        ("/c/fr/chat", "Synonym", "cat"),
        ("cat", "Synonym", "/c/fr/chat"),
    ]
    dump = write_conceptnet(tmp_path / "a.csv", edges)
    load_dump_to_db(dump, tmp_path / "what? #1.db", len(edges), delete_dump=False)
    lite, plain = load(home, tmp_path / "what? #1.db").source, load(home, dump).source
    assert (lite.digest, lite.read, lite.kept, lite.skipped) == (plain.digest, 6, 3, plain.skipped)


def test_another_database_is_refused(home, tmp_path):
    sqlite3.connect(tmp_path / "other.db").execute("CREATE TABLE songs (title)").connection.close()
    with pytest.raises(InputError, match="not a whole conceptnet-lite database"):
        load(home, tmp_path / "other.db")


def test_lines_are_counted_across_blocks(home, tmp_path, monkeypatch):
    monkeypatch.setattr("kg_loader.reading.BLOCK", 1000)
    (tmp_path / "a.csv").write_bytes(LINES + b"\n" * 3000 + b"oops\n" + LINES)
    report = load(home, tmp_path / "a.csv")
    assert (report.source.kept, report.source.edges) == (4000, 2000)
    assert report.tally.faults == ["a.csv line 5001: not five tab-separated columns of an assertion"]


LINES = "".join(f"{assertion(f'word{number}', 'IsA', 'thing')}\n" for number in range(2000)).encode()


@pytest.mark.parametrize(
    "content", [gzip.compress(LINES), b"\xef\xbb\xbf" + LINES.replace(b"\n", b"\r\n\r\n")], ids=["gzip", "windows"]
)
def test_a_dump_saved_another_way_gives_the_same_tables(home, tmp_path, content):
    (tmp_path / "plain").write_bytes(LINES)
    (tmp_path / "other").write_bytes(content)
    assert load(home, tmp_path / "plain").source.digest == load(home, tmp_path / "other").source.digest


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv.gz", gzip.compress(LINES)[:-200], "cut short"),
        ("a.csv.bz2", bz2.compress(LINES)[:-200], "cut short"),
        ("a.csv", b"", "not a ConceptNet dump"),
        ("a.csv", b"title,text\n" * 5000, "not a ConceptNet dump"),
        ("a.csv", b"\x89PNG\r\n\x1a\n", "not UTF-8"),
        ("a.csv", assertion("/c/fr/chat", "IsA", "/c/fr/animal").encode(), "no edge between two English terms"),
    ],
    ids=["gzip", "bzip2", "empty", "table", "picture", "french"],
)
def test_a_broken_file_is_refused_and_the_earlier_graph_stays(home, tmp_path, name, content, cause):
    before = load(home, write_conceptnet(tmp_path / "good.csv", [("cat", "IsA", "pet")])).source
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        load(home, tmp_path / name)
    assert Library(home).sources() == [before]
    assert Graph(Desk(Library(home)).view).one_hop(["cat", "pet"])
