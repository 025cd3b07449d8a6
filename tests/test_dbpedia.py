import bz2
import gzip

import polars as pl
import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st

from kg_loader.columns import concept_ids
from kg_loader.dbpedia import read_dbpedia
from kg_loader.dbpedia.triples import BASE, read_triples
from kg_loader.library import Library
from kg_loader.model import concept
from kg_loader.tally import Tally
from talegraph import InputError, Storyteller

from .dumps import ENTITIES, ONTOLOGY, RESOURCE, triple, write_dbpedia

CLASSES = f"""@prefix : <{ONTOLOGY}> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:OfficeHolder a owl:Class ; rdfs:label "official"@en, "Amtsinhaber"@de ;
    rdfs:subClassOf :Person, <http://schema.org/Person> .
"""


def load(home, *paths):
    return Library(home).load("dbpedia", read_dbpedia, paths)


def edges(report):
    return set(pl.read_parquet(report.source.folder / "edges.parquet").select("start", "relation", "end").rows())


def names(report):
    return dict(pl.read_parquet(report.source.folder / "nodes.parquet").select("id", "name").rows())


def test_entities_join_concepts_through_their_names_and_classes(home, tmp_path):
    (tmp_path / "ontology.ttl.gz").write_bytes(gzip.compress(CLASSES.encode()))
    facts = [
        ("Ada_Ray_(mayor)", "a", "OfficeHolder"),
        ("Ada_Ray_(mayor)", "a", "SoccerPlayer"),
        ("Ada_Ray_(mayor)", "label", '"Ada M. Ray"@en'),
        ("Ada_Ray_(mayor)", "label", '"Ada Strahl"@de'),
        f"<{RESOURCE}Ada_Ray_(mayor)> <http://xmlns.com/foaf/0.1/homepage> <http://example.org/ada> .",
    ]
    report = load(home, write_dbpedia(tmp_path / "a.nt", facts), tmp_path / "ontology.ttl.gz")
    ada = "d:Ada_Ray_(mayor)"
    assert edges(report) >= {
        (ada, "HasName", "c:ada ray"),
        (ada, "HasName", "c:ada m. ray"),
        (ada, "InstanceOf", "o:OfficeHolder"),
        ("o:OfficeHolder", "HasName", "c:official"),
        ("o:OfficeHolder", "SubClassOf", "o:Person"),
        ("o:OfficeHolder", "HasExample", ada),
        ("o:SoccerPlayer", "HasName", "c:soccer player"),
    }
    assert names(report)[ada] == "Ada M. Ray"
    assert report.source.skipped == {
        "another language": 1,
        "link to another site": 1,
        "another detail of the ontology": 2,
    }


def test_an_escaped_name_and_its_twin_are_one_entity(home, tmp_path):
    twins = ["The_Ren_&_Stimpy_Show", "The_Ren_%26_Stimpy_Show", "The_Ren_\\u0026_Stimpy_Show", "Café", "Caf%C3%A9"]
    report = load(home, write_dbpedia(tmp_path / "a.nt", [(name, "a", "Work") for name in twins]))
    assert {node for node in names(report) if node[0] == "d"} == {"d:The_Ren_&_Stimpy_Show", "d:Café"}


@pytest.mark.parametrize("first", ["# started", f"@prefix : <{RESOURCE}> ."], ids=["lines", "turtle"])
@pytest.mark.parametrize("bad", ["Bad Name", 'Bad"Name', "Bad{Name}", "Bad\udcf5Byte", "Bad\0Name"], ids=ascii)
def test_a_bad_iri_between_good_lines_is_reported_with_its_number(home, tmp_path, first, bad):
    report = load(home, write_dbpedia(tmp_path / "a.ttl", [first, ENTITIES[0], (bad, "a", "City"), ENTITIES[1]]))
    assert (report.source.read, report.source.kept) == (3, 2)
    assert report.tally.faults == ["a.ttl line 3: not a valid triple"]


LINES = "".join(f"{triple(*each)}\n" for each in ENTITIES).encode()
TURTLE = rdflib.Graph().parse(data=LINES, format="nt").serialize(format="turtle").encode()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.ttl.bz2", bz2.compress(LINES[:900]) + bz2.compress(LINES[900:])),
        ("a.nt.gz", gzip.compress(LINES)),
        ("windows.nt", b"\xef\xbb\xbf" + LINES.replace(b"\n", b"\r\n\r\n")),
        ("tabs.nt", LINES.replace(b"> <", b">\t<").replace(b" .\n", b". # so\n")),
        ("reversed.nt", b"".join(reversed(LINES.splitlines(keepends=True)))),
        ("turtle.ttl", TURTLE),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_same_triples_saved_another_way_give_the_same_tables(home, tmp_path, name, content, monkeypatch):
    plain = load(home, write_dbpedia(tmp_path / "plain.nt")).source
    monkeypatch.setattr("kg_loader.reading.BLOCK", 500)
    (tmp_path / name).write_bytes(content)
    assert load(home, tmp_path / name).source.digest == plain.digest


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.ttl.bz2", bz2.compress(LINES)[:-20], "cut short"),
        ("a.ttl.gz", gzip.compress(TURTLE)[:-20], "cut short"),
        ("a.ttl", b"", "is empty"),
        ("a.ttl", b"# started\n", "no fact to keep"),
        ("a.ttl", b"title,text\n" * 50, "not N-Triples or Turtle"),
        ("a.ttl", b"\x89PNG\r\n\x1a\n", "not N-Triples or Turtle"),
    ],
    ids=["bzip2", "gzip", "empty", "comment", "table", "picture"],
)
def test_a_broken_file_is_refused_and_the_earlier_graph_stays(home, tmp_path, name, content, cause):
    before = load(home, write_dbpedia(tmp_path / "good.nt")).source
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        load(home, tmp_path / name)
    assert Library(home).sources() == [before]


@given(st.lists(st.text(st.characters(codec="utf-8") | st.sampled_from("aA_ ’İΣ"), max_size=8), min_size=1))
def test_many_terms_at_once_get_the_ids_that_each_gets_alone(terms):
    assert concept_ids(pl.Series(terms)).to_list() == [concept(term).id for term in terms]


@pytest.fixture(scope="module")
def knowing(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dbpedia")
    with Storyteller(folder / "home") as teller:
        teller.load("dbpedia", write_dbpedia(folder / "a.nt"))
        yield teller


def facts(teller, keywords):
    plans = [teller.plan(keywords, seed=seed) for seed in range(12)]
    return [{str(each) for each in plan.triples if each.edges[0].source == "dbpedia"} for plan in plans]


@pytest.mark.parametrize("typed", ["Paris", "paris", "PARIS"])
def test_a_place_gets_true_facts_and_not_those_of_a_band_or_a_person(knowing, typed):
    for told in facts(knowing, [typed, "bread", "walk"]):
        assert told
        assert told <= {"Paris be in France", "Paris be city"}


def test_a_person_gets_true_facts_and_stays_the_character(knowing):
    true = {f"Marie Curie {fact}" for fact in ("be scientist", "be born in Warsaw", "be born in 1867", "live in Paris")}
    assert all(told and told <= true for told in facts(knowing, ["Marie Curie", "cat"]))
    assert {each.subject for each in knowing.plan(["Marie Curie", "beer"], seed=1).triples} == {"Marie Curie"}
    assert sum("Marie Curie live in Paris" in told for told in facts(knowing, ["Marie Curie", "Paris", "cat"])) >= 10


@pytest.mark.parametrize("word", ["garbage", "cake", "Cake", "zither", "Tina", "green days", "Ice Cream"])
def test_a_common_word_or_a_character_is_not_hijacked_by_a_band_or_film(knowing, word):
    assert not any(facts(knowing, [word]))


def test_common_words_typed_as_a_title_name_it(knowing):
    assert all("Green Days be band" in told for told in facts(knowing, ["Green Days"]))
    assert knowing.plan(["Green Days"]).notes == ()


def test_a_short_plan_for_a_common_word_is_enriched_with_an_instance(knowing):
    plan = knowing.pipeline.planner(["river"], 1, sources=["dbpedia"]).best()
    assert list(map(str, plan.triples)) == ["Nile be river"]


def test_every_w3c_test_file_parses_to_the_triples_that_rdflib_finds(data, home):
    paths = [path for path in sorted((data / "w3c").glob("*/*")) if path.stat().st_size]
    assert len(paths) > 100
    for path in paths:
        tally = Tally()
        triples = pl.concat(read_triples(path, tally), how="diagonal").unique()
        expected = rdflib.Graph().parse(path, format="turtle", publicID=BASE.replace("urn:", "http://"))
        assert (tally.faults, len(triples)) == ([], len(expected)), path.name
        texts = {str(each) for each in expected.objects() if isinstance(each, rdflib.Literal) and not each.datatype}
        assert texts <= set(triples["object"]), path.name
    assert load(home, *paths).source.skipped == {"another language": 1}


def test_the_official_cuts_and_the_ontology_load_together(data, home):
    folder = data / "dbpedia"
    paths = [
        *folder.glob("official-2015-10/*"),
        folder / "ontology.ttl.gz",
        folder / "official-instance-types_cs.ttl.bz2",
    ]
    with Storyteller(home) as teller:
        report = teller.load("dbpedia", *paths)
        assert ("o:Scientist", "SubClassOf", "o:Person") in edges(report)
        assert report.source.kept > 150_000
        assert all(facts(teller, ["British Airways", "suitcase"]))
