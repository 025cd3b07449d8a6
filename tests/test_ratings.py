"""The blind sheet, and its ratings."""

import csv
import dataclasses
import json

import pytest

from talegraph import InputError
from talegraph.evaluation import systems
from talegraph.evaluation.baseline import CHAT
from talegraph.evaluation.cases import join_files
from talegraph.evaluation.sheet import COLUMNS, write_sheet

from .conftest import run
from .dumps import write_stories


def rows_of(folder):
    rows = list(csv.reader((folder / "sheet.csv").read_text(encoding="utf-8-sig").splitlines()))
    return rows[rows.index(COLUMNS) + 1 :]


def write_told(path, word, model="m"):
    rows = (
        {"keywords": [f"k{at}"], "text": f"={word} story number {at}. It ends.", "model": model} for at in range(12)
    )
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


@pytest.fixture
def folder(tmp_path):
    good, bad = (write_told(tmp_path / f"{name}.jsonl", name.title()) for name in ("good", "bad"))
    write_sheet(tmp_path, join_files(write_stories(tmp_path / "people.jsonl"), []), [good, bad], [(good, bad)], 0)
    return tmp_path


def rate(folder, name, best=5, separator=",", header=COLUMNS):
    """A rater who likes the stories that say "Good"."""
    lines = ["My ratings", "", separator.join(header)]
    for row_id, story, other, *_ in rows_of(folder):
        marks = ["", "", "1" if "Good" in story else "2"] if other else [str(best if "Good" in story else 2), "3", ""]
        lines.append(separator.join([row_id, "", "", *marks]))
    (folder / name).write_text("\r\n".join(lines))
    return folder / name


def test_a_sheet_is_shuffled_and_blind_and_its_ratings_come_back_to_their_writers(folder):
    rows = rows_of(folder)
    assert {"Good" in story for _, story, other, *_ in rows if other} == {True, False}
    assert {"Good" in story for _, story, *_ in rows[:8]} == {True, False}
    assert not any(text.startswith("=") or "(m)" in text for row in rows for text in row)
    files = rate(folder, "a.csv"), rate(folder, "b.csv", 4, ";", [name.upper() for name in COLUMNS])
    table = json.loads(run("eval", "--ratings", *files, "-o", folder, "--json").stdout)
    coherence = {name: row["coherence"]["value"] for name, row in table["systems"].items()}
    assert (coherence, table["raters"], table["agreement"]) == ({"good (m)": 4.5, "bad (m)": 2, "people": 2}, 2, 1)
    assert table["pairs"] == {
        "good (m) against bad (m)": {"pairs": 12, "ties": 0, "wins": dict.fromkeys(["value", "low", "high"], 100)}
    }
    assert "4.50 ± 0.00" in (folder / "ratings.md").read_text()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{id},7", "give 1 to 5"),
        ("s1-zzz,3", "has no row"),
        ("{id},", "no rating"),
        ("{id},2\n{id},3", "once for each"),
    ],
)
def test_a_wrong_mark_is_refused_with_its_cause(teller, folder, line, cause):
    (folder / "a.csv").write_text("id,coherence\n" + line.format(id=rows_of(folder)[0][0]))
    with pytest.raises(InputError, match=cause):
        teller.ratings(folder, folder / "a.csv")


def test_a_sheet_that_may_hold_ratings_is_never_replaced(folder):
    before = rate(folder, "sheet.csv").read_bytes()
    with pytest.raises(InputError, match="another sheet"):
        write_sheet(folder, join_files(folder / "people.jsonl", []), [], [], 0)
    assert (folder / "sheet.csv").read_bytes() == before


def test_one_writer_in_lower_case_puts_all_in_lower_case(tmp_path):
    (tmp_path / "peer.txt").write_text("[MALE] was hungry .|||[MALE] ate soup .\n")
    write_sheet(tmp_path, join_files(write_stories(tmp_path / "people.jsonl"), []), [tmp_path / "peer.txt"], [], 0)
    stories = [story for _, story, *_ in rows_of(tmp_path)]
    assert "tom was hungry. tom ate soup." in stories
    assert all(map(str.islower, stories))


def test_every_sheet_has_people_and_the_chat_model(teller, tmp_path, monkeypatch):
    monkeypatch.setattr(systems, "CHAT", dataclasses.replace(CHAT, base="HuggingFaceTB/SmolLM2-135M-Instruct"))
    people = write_stories(tmp_path / "people.jsonl")
    teller.evaluate(people, tmp_path, systems=["keywords", "no-graph"], limit=1, sheet=[])
    key = json.loads((tmp_path / "key.json").read_text())["rows"]
    ours = ["keywords (gpt2)", "no-graph (gpt2)"]
    assert sorted(row["systems"] for row in key.values()) == [["chat"], ours[:1], ours, ours[1:], ["people"]]
    assert all(len(story.split()) > 10 for _, story, *_ in rows_of(tmp_path))
