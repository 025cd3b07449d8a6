import json
import re
from xml.etree import ElementTree

import pytest

from talegraph import InputError

from .conftest import run
from .dumps import write_dbpedia, write_wordnet

EDGES = [
    ("wug", "Desires", "fep", 2.8),
    ("wug", "RelatedTo", "dax", 5),
    ("fep", "RelatedTo", "dax", 5),
    ("wug", "RelatedTo", "<b>hi<b>", 1),
    ("<b>hi<b>", "RelatedTo", "fep", 1),
    ("tiv", "IsA", "wug"),
    ("tiv", "IsA", "zup"),
    ("zup", "PartOf", "fep"),
]


def test_paths_come_shortest_and_strongest_first_with_weights_and_sources(planner_with):
    found = planner_with(*EDGES).paths("Wug", "fep")
    assert [path.names[1:-1] for path in found.paths] == [[], ["dax"], ["<b>hi<b>"], ["tiv", "zup"]]
    assert "wug -Desires-> fep (conceptnet, 2.8)" in str(found)
    assert "fep -RelatedTo-> dax (conceptnet, 5)" in str(found)
    assert json.loads(run("paths", "Wug", "fep", "--json").stdout) == found.to_dict()


def test_paths_pass_through_senses_events_and_entities(planner_with, tmp_path):
    teller = planner_with(*EDGES)
    teller.load("wordnet", write_wordnet(tmp_path / "wordnet"))
    teller.load("dbpedia", write_dbpedia(tmp_path / "a.nt"))
    assert teller.paths("kvass", "beer").paths[0].names == ["kvass", "kvass.n.01", "beer.n.01", "beer"]
    assert teller.paths("loved", "cats").paths[0].names == ["love", "someone love cat", "cat"]
    assert teller.paths("Marie Curie", "France").paths[0].names == ["Marie Curie", "Paris", "France"]


def test_a_path_into_a_class_is_found_from_the_other_end(planner_with, tmp_path):
    teller = planner_with(*EDGES)
    teller.load("dbpedia", write_dbpedia(tmp_path / "a.nt"))
    assert ["scientist", "Marie Curie", "Warsaw"] in [path.names for path in teller.paths("scientist", "Warsaw").paths]


def test_a_weak_edge_at_a_hub_is_still_found(planner_with):
    hub = [("wug", "RelatedTo", f"thing{number}", 3) for number in range(400)]
    teller = planner_with(*hub, ("wug", "RelatedTo", "dax", 0.1), ("dax", "IsA", "fep"))
    assert [path.names for path in teller.paths("wug", "fep").paths] == [["wug", "dax", "fep"]]
    assert len(teller.paths("wug", "dax").paths) == 1


def test_the_drawing_is_one_file_and_words_stay_text(planner_with, tmp_path):
    planner_with(*EDGES)
    assert run("paths", "wug", "fep", "--html", tmp_path / "a.html").returncode == 0
    page = (tmp_path / "a.html").read_text("utf-8")
    drawing = ElementTree.fromstring(re.search("<svg.*</svg>", page, re.DOTALL)[0])
    assert {"<b>hi<b>", "Desires", "conceptnet, 2.8"} <= {text.text for text in drawing.iter("text")}
    assert len(list(drawing.iter("line"))) == 8
    assert not re.search("<b>|<script|src=|<link", page)


def test_unjoined_words_give_a_note_and_bad_ones_an_error(teller):
    done = run("paths", "wug", "fep")
    assert (done.returncode, done.stdout) == (0, "")
    assert "no path" in done.stderr
    for words in (("cat", "Cat"), ("cat", " "), ("cat", "x" * 10_000)):
        with pytest.raises(InputError):
            teller.paths(*words)
