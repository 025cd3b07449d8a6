import json

import pytest

from talegraph import InputError, Storyteller
from talegraph.realizing.writer import Writer

from .conftest import run
from .dumps import STORIES, write_conceptnet, write_stories, write_wordnet

MASKED = (
    "[FEMALE] built a kite .|||she carried it to the hill . the wind was strong . the kite flew high . "
    "[FEMALE] smiled all day .\n"
    "[MALE] was hungry .|||he chopped onions , carrots and leeks . he cooked a soup . it smelled good . "
    "[MALE] ate two bowls .\n"
)


@pytest.fixture
def stories(tmp_path):
    return write_stories(tmp_path / "people.jsonl")


def values(report, system):
    return {name: score.value for name, score in report.scores[system].items()}


def test_the_command_scores_any_file_and_writes_a_table_json_and_a_plot(parser, tmp_path):
    told = {
        "text": "Ada fed a cat. It sang. She did not sleep.",
        "keywords": ["cats", "sing", "category", "Ada"],
        "triples": [
            {"subject": "Ada", "verb": "feed", "object": "cat"},
            {"subject": "cat", "verb": "want", "object": "nap"},
        ],
    }
    (tmp_path / "told.jsonl").write_text(f"{json.dumps(told)}\n" * 2)
    result = run("eval", "told.jsonl", cwd=tmp_path)
    assert result.stdout == (tmp_path / "scores/scores.md").read_text()
    scores = json.loads((tmp_path / "scores/scores.json").read_text())["systems"]["references"]
    assert {name: score["value"] for name, score in scores.items()} == {
        "distinct_4": 50,  # a repeated story counts
        "repetition_4": 0,
        "keyword_coverage": 75,
        "triples_told": 50,
        "enriched_coverage": 33.33,
        "grammar": 100,
        "words": 10,
    }
    assert (tmp_path / "scores/scores.png").read_bytes().startswith(b"\x89PNG")


def test_files_are_joined_on_the_first_sentence_with_names_masked_alike(teller, stories, tmp_path):
    (peers := tmp_path / "peers").mkdir()
    (peers / "human.txt").write_text(MASKED)
    (peers / "copy.txt").write_text("".join(reversed(MASKED.splitlines(True))))
    (peers / "dull.txt").write_text("[MALE] was hungry .|||no .\nother .|||no .\n[FEMALE] built a kite .|||no .\n")
    report = teller.evaluate(stories, tmp_path / "out", against=[peers, write_stories(tmp_path / "named.jsonl")])
    assert (report.stories, list(report.scores)) == (2, ["copy", "dull", "named", "references"])
    assert values(report, "copy")["bleu_2"] == values(report, "named")["bleu_2"] == pytest.approx(100)
    assert values(report, "dull")["bleu_1_continuation"] == 0 < values(report, "dull")["bleu_1"]
    with pytest.raises(InputError, match="give the stories with their names"):
        teller.evaluate(peers / "human.txt", tmp_path / "out", systems=["story"])
    (peers / "human.txt").unlink()
    with pytest.raises(InputError, match=r"human\.txt"):
        teller.evaluate(stories, tmp_path / "out", against=[peers])


def test_every_system_runs_on_the_same_stories_and_a_second_run_only_adds(teller, parsing_home, tmp_path, monkeypatch):
    too_long = ("", "Very " * 120 + "long.", *STORIES[0][2:])
    stories, out = write_stories(tmp_path / "people.jsonl", [STORIES[0], too_long]), tmp_path / "out"
    with Storyteller(drafts=4) as own:
        own.pipeline.writer, own.pipeline.plotting = teller.pipeline.writer, teller.pipeline.plotting
        own.load("conceptnet", write_conceptnet(tmp_path / "a.csv", [("wind", "HasProperty", "strong")]))
        own.load("wordnet", write_wordnet(tmp_path / "wordnet"))
        report = own.evaluate(stories, out, systems=["all"])
        rows = {path.stem: list(map(json.loads, path.read_text().splitlines())) for path in out.glob("*.jsonl")}
        told = {name: next(row for row in each if "error" not in row) for name, each in rows.items()}
        assert (report.stories, report.about["left_out"], len(report.scores)) == (1, 1, 12)
        assert [len(told[name]["plot"]) for name in ("story", "no-schema", "no-plot")] == [4, 4, 0]
        assert [bool(told[name]["schema"]) for name in ("story", "no-schema")] == [True, False]
        assert told["no-graph"]["triples"] == [] != told["keywords"]["triples"]
        edges = [edge for row in rows["conceptnet-wordnet"] for triple in row["triples"] for edge in triple["edges"]]
        assert {edge["source"] for edge in edges} <= {"conceptnet", "wordnet"}
        assert values(report, "no-graph")["keyword_coverage"] == 100
        with monkeypatch.context() as patch:
            patch.delattr(Writer, "begin")
            assert own.evaluate(stories, out, systems=["story"]).scores["story"] == report.scores["story"]
        before = (out / "story.jsonl").read_bytes()
        with pytest.raises(InputError, match="other settings"):
            own.evaluate(stories, out, systems=["story"], seed=1)
        assert (out / "story.jsonl").read_bytes() == before


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"systems": ["best"]}, "no system 'best'"),
        ({"systems": ["conceptnet-wordnet"]}, "load conceptnet"),
        ({"limit": 0}, "1 or more"),
        ({"against": ["absent.txt"]}, "is not a file"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(teller, stories, tmp_path, options, cause):
    with pytest.raises(InputError, match=cause):
        teller.evaluate(stories, tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


def test_someone_elses_scores_are_not_replaced(teller, stories, tmp_path):
    (tmp_path / "scores.md").write_text("mine")
    with pytest.raises(InputError, match="not Talegraph's"):
        teller.evaluate(stories, tmp_path)
    assert (tmp_path / "scores.md").read_text() == "mine"


def test_peoples_test_stories_come_near_the_papers_gold_row(teller, data, tmp_path):
    report = teller.evaluate(data / "stories/rocstories-test.csv.gz", tmp_path)
    assert report.stories == 4828
    assert values(report, "references")["distinct_4"] == pytest.approx(95.07, abs=0.3)
    assert values(report, "references")["repetition_4"] == pytest.approx(3.08, abs=0.7)


def test_the_published_outputs_find_their_stories(teller, data, tmp_path):
    report = teller.evaluate(data / "stories/rocstories-test.csv.gz", tmp_path, against=[data / "peers/hint.txt"])
    assert report.stories > 600
    assert values(report, "hint")["bleu_2"] == pytest.approx(27.9, abs=0.5)
