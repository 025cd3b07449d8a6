import json
import subprocess
import sys

import pytest

from .conftest import run
from .dumps import write_conceptnet


def imported(*arguments):
    """Return the exit status, the message and the heavy libraries that the command loaded."""
    code = "import sys, talegraph.cli; status = talegraph.cli.main()\n"
    code += "print({'torch', 'spacy'} & sys.modules.keys() or ''); sys.exit(status)"
    result = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True, check=False)
    return result.returncode, result.stderr, result.stdout.splitlines()[-1]


def test_tell_prints_one_json_story_a_line_and_each_seed_reproduces_its_own(teller):
    stories = [
        json.loads(line)
        for line in run("tell", "love", "cat", "-n", 5, "beer,nap", "--seed", 7, "--json").stdout.splitlines()
    ]
    assert [story["seed"] for story in stories] == [7, 8, 9, 10, 11]
    assert len({story["text"] for story in stories}) == 5
    assert stories[3] == teller.tell(["love", "cat", "beer", "nap"], seed=10).to_dict()
    assert stories[0].keys() >= {"keywords", "title", "sentences", "text", "triples", "notes", "seed", "model"}
    assert stories[0]["triples"][0].keys() == {"subject", "verb", "object", "origin", "sentence", "edges", "step"}
    assert stories[0]["triples"][0]["edges"][0].keys() >= {"start", "relation", "end", "weight", "source"}


def test_tell_explains_on_stdout_and_keeps_notes_on_stderr(teller):
    teller.plan("cat")  # builds the store, which says so on stderr
    result = run("tell", "cat", "zorblat", "--explain")
    note, seed = result.stderr.splitlines()
    story = teller.tell("cat zorblat", seed=int(seed.removeprefix("Seed ")))
    assert (
        result.stdout == f"{story.title}\n\n{story.text}\n\n{story.explain()}\nIn Neo4j Browser: {teller.link(story)}\n"
    )
    assert "no graph support" in note


def test_plan_needs_neither_torch_nor_spacy(teller):
    assert imported("plan", "love", "cat", "talbe")[::2] == (0, "")
    printed = json.loads(run("plan", "cat", "--triple", "Tom,feed,cat", "--seed", 2, "--json").stdout)
    assert printed == teller.plan("cat", seed=2, triples=["Tom,feed,cat"]).to_dict()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["tell"], "1 to 12"),
        (["tell", *(f"word{number}" for number in range(200))], "1 to 12"),
        (["tell", "a" * 10_000], "at most 80"),
        (["tell", "<|endoftext|>"], "marker"),
        (["tell", "Title: Mine"], "marker"),
        (["tell", "cat\x1b[2J"], "control character"),
        (["tell", "cat", "--triple", "Tom"], "subject,verb,object"),
        (["tell", "cat", "--seed", "-1"], "out of range"),
        (["tell", "cat", "--seed", "one"], "--help"),
        (["tell", "cat", "-n", "0"], "1 story or more"),
        (["tell", "cat", "--drafts", "1000"], "1 to 64"),
        (["tell", "cat", "--model", "nothing"], "is not a model"),
        (["tell", "cat", "--sentences", "2"], "3 to 10"),
        (["eval"], "--ratings"),
        (["tell", "cat", "--bogus"], "--bogus"),
        (["continue"], "SENTENCE"),
        (["continue", " "], "no letter or digit"),
        (["continue", "a " * 251], "at most 500"),
        (["continue", "It ended <|endoftext|> there."], "marker"),
        (["continue", "Tom ran.", "--strategy", "word"], "double"),
        (["continue", "Tom ran.", "--event", "6=fall"], "sentences 2 to 5"),
        (["continue", "Tom ran.", "--event", "go home", "--event", "Went home."], "given twice"),
        (["continue", "Tom ran.", "--plotter", "nothing"], "is not a model"),
        (["load", "atomic"], "give its path"),
        (["load", "freebase"], "conceptnet, wordnet, dbpedia"),
        (["load", "conceptnet", "absent.csv"], "does not exist"),
        (["load", "stories"], "give your own files"),
        (["train", "a.csv", "--epochs", "0"], "above 0"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_bad_input_exits_2_with_one_line_before_a_model_loads(teller, arguments, cause):
    teller.plan("cat")  # builds the store, which would print a line of its own
    status, message, heavy = imported(*arguments)
    assert (status, heavy, message.count("\n")) == (2, "", 1)
    assert cause in message


def test_status_counts_what_load_reported(home, tmp_path):
    path = write_conceptnet(tmp_path / "a.csv", [("cat", "IsA", "pet"), ("/c/fr/chat", "IsA", "pet")])
    assert "2 rows read, 1 kept, 1 skipped\n  1 another language" in run("load", "conceptnet", path).stdout
    status = json.loads(run("status", "--json").stdout)
    assert [source["name"] for source in status["sources"]] == ["stories", "conceptnet"]
    assert (status["sources"][1]["edges"], status["store"], status["models"][0]["name"]) == (1, "embedded", "gpt2")
    assert "conceptnet: 2 nodes, 1 edges, from a.csv" in run("status").stdout
