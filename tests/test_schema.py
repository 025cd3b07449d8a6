"""Schemas from the real store and the real Sentence-BERT."""

import numpy as np
import pytest
import torch

from talegraph import Storyteller
from talegraph.plotting.comet import Comet, comet_prompt
from talegraph.plotting.embedding import Embedder
from talegraph.plotting.pieces import phrase_of
from talegraph.plotting.schema import Schemas
from talegraph.words.blocklist import Blocklist

from .conftest import log_in, write_small_bart
from .dumps import ATOMIC, write_atomic, write_conceptnet


@pytest.fixture(scope="module")
def embed():
    return Embedder()


def schema_of(event, teller, embed, blocklist=(), comet=None):
    return Schemas(teller._desk.view(), embed, teller.home, comet).acquire(event, Blocklist.of(blocklist))


def said(schema):
    return {(piece.relation, piece.text) for piece in schema}


@pytest.mark.parametrize(
    ("name", "phrase"),
    [
        ("PersonX thanks PersonY.", "thank someone"),
        ("PersonX took PersonX's ___ home", "take their something home"),
        ("To buy an x-ray", "buy an x-ray"),
        ("someone go to store", "go to store"),
        ("going swimming", "go swimming"),
        ("left shoe pinches", "left shoe pinches"),
        ("dog bark", "dog bark"),
    ],
)
def test_a_nodes_name_is_written_as_an_event(name, phrase):
    assert phrase_of(name) == phrase


@pytest.mark.parametrize("event", ["go to the beach", "lose her purse at the zoo", "be hungry"])
def test_a_schema_has_the_nearest_pieces_with_no_near_duplicates_each_citing_an_edge(teller, embed, event):
    schema = schema_of(event, teller, embed)
    vectors = embed([piece.text for piece in schema])
    assert 40 <= len(schema) <= 60
    assert np.triu(vectors @ vectors.T, 1).max() <= 0.8
    np.testing.assert_allclose([piece.similarity for piece in schema], vectors @ embed([event])[0], atol=1e-3)
    assert np.diff([piece.similarity for piece in schema]).max() <= 0
    for piece in schema:
        assert teller._desk.view().between([piece.edge.start_id], [piece.edge.end_id], [piece.edge.relation])
        assert piece.text in map(phrase_of, (piece.edge.start, piece.edge.end))


def test_all_six_relations_come_from_atomic_for_an_event_that_it_lacks(home, tmp_path, embed):
    with Storyteller() as teller:
        teller.load("atomic", write_atomic(tmp_path / "a.tsv"))
        schema = schema_of("train the young dragon", teller, embed)
    assert said(piece for piece in schema if piece.edge.source == "atomic") >= {
        ("IsBefore", "ride over the mountains"),
        ("IsAfter", "find a cave"),
        ("HinderedBy", "their whip is broken"),
        ("HasSubEvent", "offer meat"),
        ("Causes", "burnt eyebrows"),
        ("xReason", "village needs guard"),
    }
    assert "proud" not in [piece.text for piece in schema if piece.edge.source == "atomic"]


def test_each_load_is_embedded_once_and_curation_holds(home, tmp_path, embed, capsys):
    edges = [("tame dragon", "HasPrerequisite", "buy rope"), ("tame dragon", "MotivatedByGoal", "impress woman")]
    with Storyteller() as teller:
        teller.load("conceptnet", write_conceptnet(tmp_path / "a.csv", edges))
        assert said(schema_of("tame a dragon", teller, embed)) & {
            ("IsAfter", "buy rope"),
            ("xReason", "impress woman"),
        } == {("IsAfter", "buy rope")}
        assert ("IsAfter", "buy rope") not in said(schema_of("tame a dragon", teller, embed, ["rope"]))
        assert capsys.readouterr().err.count("Embedding the events of conceptnet") == 1
        teller.curation.block("tame dragon", "HasPrerequisite", "buy rope")
        teller.curation.add("tame wyvern", "Causes", "singed boots")
        mended = {piece.text: piece.edge.source for piece in schema_of("tame a wyvern", teller, embed)}
        assert ("IsAfter", "buy rope") not in said(schema_of("tame a dragon", teller, embed))
        assert mended["singed boots"] == "curation"
        teller.load("conceptnet", write_conceptnet(tmp_path / "a.csv", [("knit scarf", "Causes", "warm neck")]))
        assert ("Causes", "warm neck") in said(schema_of("knit a scarf", teller, embed))
    assert len(list(home.glob("events/*.npz"))) == 2


def test_neo4j_gives_the_same_schema_to_a_home_with_no_tables(server, home, tmp_path, embed, monkeypatch):
    with Storyteller(server.folder.path.parent) as owner:
        owner.load("atomic", write_atomic(tmp_path / "a.tsv"))
        expected = [schema_of(event, owner, embed) for event in ("tame a dragon", "bake a cake")]
        owner.sync()
    log_in(server, monkeypatch)
    with Storyteller() as teller:
        assert [schema_of(event, teller, embed) for event in ("tame a dragon", "bake a cake")] == expected
    assert sum(piece.edge.source == "atomic" for piece in expected[0]) >= len(ATOMIC) - 1


def test_a_comet_checkpoint_in_the_old_layout_adds_pieces_that_cite_no_edge(teller, embed, tmp_path):
    from safetensors.torch import load_file

    folder = write_small_bart(tmp_path / "comet")
    torch.save(load_file(folder / "model.safetensors"), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    comet = Comet(str(folder), torch.device("cpu"))
    assert comet_prompt("make a fire", "IsBefore") == "make a fire isBefore [GEN]"
    assert len({piece.relation for piece in comet("make a fire")}) == 6
    schema = schema_of("qwzxv", teller, embed, comet=comet)
    assert any(piece.edge is None and "COMET" in piece.explain() for piece in schema)
