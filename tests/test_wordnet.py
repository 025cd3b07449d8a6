import shutil

import polars as pl
import pytest

from kg_loader.library import Library
from kg_loader.wordnet import read_wordnet
from talegraph import InputError

from .dumps import SYNSETS, write_wordnet


def load(home, path):
    return Library(home).load("wordnet", read_wordnet, [path]).source


def test_senses_hypernyms_parts_entailments_derivations_and_frames_are_loaded(home, tmp_path):
    source = load(home, write_wordnet(tmp_path / "dict"))
    edges = set(pl.read_parquet(source.folder / "edges.parquet").select("start", "relation", "end", "weight").rows())
    assert edges >= {
        ("c:cat", "HasSense", "s:cat.n.01", 19),
        ("s:cat.n.01", "IsA", "s:animal.n.01", 1),
        ("s:whisker.n.01", "PartOf", "s:cat.n.01", 1),
        ("s:snore.v.01", "Entails", "s:sleep.v.01", 1),
        ("c:sleeper", "DerivationOf", "c:sleep", 1),
        ("c:snore", "HasFrame", "f:2", 1),
    }
    assert pl.read_parquet(source.folder / "nodes.parquet").filter(id="s:cat.n.01")["kind"].item() == "noun.animal"
    assert source.read == source.kept == len(SYNSETS)


@pytest.mark.parametrize("form", ["gztar", "zip", "crlf"])
def test_an_archive_or_windows_line_ends_give_the_same_tables(home, tmp_path, form):
    write_wordnet(tmp_path / "other" / "WordNet-3.0" / "dict", newline="\r\n" if form == "crlf" else "\n")
    path = tmp_path / "other"
    if form != "crlf":
        path = tmp_path / shutil.make_archive(tmp_path / "packed", form, path)
    assert load(home, path).digest == load(home, write_wordnet(tmp_path / "plain")).digest


def test_a_damaged_or_incomplete_wordnet_is_refused(home, tmp_path):
    folder = write_wordnet(tmp_path / "dict")
    archive = tmp_path / shutil.make_archive(tmp_path / "packed", "gztar", folder)
    archive.write_bytes(archive.read_bytes()[:300])
    with pytest.raises(InputError, match="cannot be read"):
        load(home, archive)
    (folder / "data.noun").write_bytes((folder / "data.noun").read_bytes()[:150])
    with pytest.raises(InputError, match="damaged WordNet"):
        load(home, folder)
    (folder / "data.verb").unlink()
    with pytest.raises(InputError, match=r"has no data\.verb"):
        load(home, folder)
    assert Library(home).sources() == []
