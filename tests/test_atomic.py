import gzip
import zipfile

import pytest

from kg_loader.tables import scan_edges
from talegraph import InputError, Storyteller

from .dumps import ATOMIC, write_atomic

HEADER = "event,oEffect,oReact,oWant,xAttr,xEffect,xIntent,xNeed,xReact,xWant,prefix,split\n"


def load(*paths):
    with Storyteller() as teller:
        report = teller.load("atomic", *paths)
    return report, scan_edges(report.source.folder).select("start", "relation", "end", "weight").collect().rows()


def test_2020_keeps_each_answer_and_counts_the_rest(home, tmp_path):
    rows = [
        ("PersonX naps", "xWant", 'to say "hello'),
        ("PersonX naps", "xWant", 'To say "hello.'),
        ("PersonX naps", "oEffect", "none"),
        ("PersonX naps", "xNeed", ""),
        ("PersonX naps", "feels", "odd"),
        ("Bread", "ObjectUse", "make toast"),
    ]
    report, edges = load(write_atomic(tmp_path / "train.tsv", rows))
    assert edges == [("a:personx naps", "xWant", 'a:to say "hello', 2), ("c:bread", "ObjectUse", "c:make toast", 1)]
    assert (report.tally.read, report.tally.kept) == (6, 3)
    assert report.tally.faults[0].startswith("train.tsv line 5")


def test_the_zip_a_folder_and_a_spreadsheets_copy_give_the_same_edges(home, tmp_path):
    _, expected = load(write_atomic(tmp_path / "all.tsv"))
    (folder := tmp_path / "atomic2020_data-feb2021").mkdir()
    with zipfile.ZipFile(tmp_path / "atomic.zip", "w") as archive:
        for name, rows in (("train.tsv", ATOMIC[:3]), ("test.tsv", ATOMIC[3:])):
            archive.write(write_atomic(folder / name, rows), f"{folder.name}/{name}")
        archive.writestr(f"{folder.name}/README.md", "About")
        archive.writestr(f"__MACOSX/{folder.name}/._train.tsv", b"\0\5\xff")
    saved = "\ufeffATOMIC\r\nHead\tRelation\tTail\r\n\r\n"
    saved += "".join(f'"{head}"\t{relation.upper()}\t"{tail}"\t\r\n' for head, relation, tail in ATOMIC)
    (tmp_path / "saved.tsv.gz").write_bytes(gzip.compress(saved.encode()))
    reordered = (f'7;"{tail}";{head};{relation}\n' for head, relation, tail in ATOMIC)
    (tmp_path / "sheet.csv").write_text("id;tail;head;relation\n" + "".join(reordered))
    (tmp_path / "bare.csv").write_text("\n".join(map(",".join, ATOMIC)))
    assert len(expected) == len(ATOMIC)
    for path in ("atomic.zip", folder.name, "saved.tsv.gz", "sheet.csv", "bare.csv"):
        assert load(tmp_path / path)[1] == expected


def test_2019_has_a_list_of_answers_in_each_cell(home, tmp_path):
    rows = 'PersonX naps,[],"[""none""]",[],[],"[""snores"", ""wakes, rested""]",[],[],[],[],"[""naps""]",dev\n'
    rows += 'PersonX naps,[],[],[],[],"[""snores""]",[],[],[],[],[],dev\n'
    rows += "PersonX sits,[broken,[],[],[],[],[],[],[],[],[],dev\n"
    (tmp_path / "v4.csv").write_text(HEADER + rows)
    report, edges = load(tmp_path / "v4.csv")
    assert edges == [("a:personx naps", "xEffect", "a:snores", 2), ("a:personx naps", "xEffect", "a:wakes, rested", 1)]
    assert report.tally.faults == ["v4.csv line 4: a cell that is not a JSON list"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [("a.zip", b"PK\3\4cut", "damaged"), ("a.tsv", b"", "not ATOMIC"), ("a.csv", b"start,end\na,b\n", "not ATOMIC")],
)
def test_a_wrong_file_is_refused_and_the_earlier_load_stays(home, tmp_path, name, content, cause):
    load(write_atomic(tmp_path / "all.tsv"))
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        load(tmp_path / name)
    with Storyteller() as teller:
        assert teller.paths("PersonX tames a dragon", "PersonX finds a cave").paths


def test_the_real_releases(home, data):
    report, edges = load(data / "atomic/atomic2020_test.tsv.gz")
    assert report.tally.read == 152_209
    assert len(report.tally.faults) < 10
    assert ("a:personx feels refreshed", "IsAfter", "a:personx took a shower") in {edge[:3] for edge in edges}
    report, edges = load(data / "atomic/v4_atomic_dev.csv.gz")
    assert report.tally.faults == []
    assert ("a:personx plays a ___ in the war", "xEffect", "a:gets hurt") in {edge[:3] for edge in edges}
