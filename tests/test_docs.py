"""The manual's commands, code and links."""

import dataclasses
import re
import shlex
import zipfile
from pathlib import Path

import pytest
from xopen import xopen

from talegraph import Storyteller
from talegraph.cli import main
from talegraph.cli.arguments import parse_arguments
from talegraph.evaluation import systems
from talegraph.pipeline import Pipeline
from talegraph.realizing import models

from .dumps import STORIES, write_atomic, write_conceptnet, write_dbpedia, write_stories

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# Only parsed here, since they download, serve or train. Each has tests of its own.
HEAVY = re.compile(r"^(load \w+$|neo4j|serve|train)|--ray|my-adapter|my-plotter")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def commands(page):
    lines = (line for block in blocks(page, "sh") for line in block.replace("\\\n", "").splitlines())
    return [
        shlex.split(found[1], comments=True) for line in lines if (found := re.search(r"(?:^|\| )talegraph (.*)", line))
    ]


@pytest.fixture
def desk(teller, parsing_home, tmp_path, monkeypatch):
    """A folder with the files that the manual names. GPT-2, loaded once, stands in for every model."""
    monkeypatch.chdir(tmp_path)
    for name in ("writer", "plotting"):
        monkeypatch.setattr(Pipeline, name, getattr(teller.pipeline, name))
    monkeypatch.setitem(models.SHIPPED, "gpt2", dataclasses.replace(models.GPT2, drafts=1))
    monkeypatch.setattr(systems, "CHAT", models.GPT2)
    monkeypatch.setattr("talegraph.evaluation.baseline.LONGEST", 12)
    Path("peers").mkdir()
    for name in ("stories.jsonl", "more.jsonl"):
        write_stories(Path(name), STORIES[:1])
    text = " ".join(STORIES[0][1:])
    files = dict.fromkeys(["mine.csv", "rocstories-test.csv", "rocstories-dev.csv"], f'text\n"{text}"')
    files |= {"theirs.txt": text, "peers/peer.txt": text, "sets.txt": "cat, nap", "orders.csv": "id,keywords\n1,dog"}
    files |= {"lore.csv": "start,relation,end\ndragon,Desires,tea", "theirs.jsonl": ""}
    for name, content in files.items():
        Path(name).write_text(content)
    edges = write_conceptnet(Path("plain.csv"), [("cat", "Desires", "nap"), ("cat", "Desires", "milk")])
    facts = write_dbpedia(Path("ontology.ttl"))
    for name in ("assertions.csv.gz", "objects.ttl.bz2", "types.ttl.bz2", "labels.ttl.bz2"):
        with xopen(name, "wb") as file:
            file.write((edges if "csv" in name else facts).read_bytes())
    with zipfile.ZipFile("atomic2020_data-feb2021.zip", "w") as archive:
        archive.write(write_atomic(Path("train.tsv")))
    assert main(["load", "conceptnet", "assertions.csv.gz"]) == 0


def fill_in(paths):
    row = next(line for line in Path("rated/sheet.csv").read_text().splitlines() if line.startswith("s1-"))
    for path in paths:
        path.write_text(f"id,coherence\n{row.partition(',')[0]},3")


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.stem)
def test_the_commands_and_the_code_of_a_page_run(page, request, capsys):
    parsed = [(words, parse_arguments(words)) for words in commands(page)]
    light = [each for each in parsed if not HEAVY.search(" ".join(each[0])) and page.stem != "figures"]
    assert parsed
    if light:
        request.getfixturevalue("desk")
    for words, arguments in light:
        if getattr(arguments, "ratings", None):
            fill_in(arguments.ratings)
        if arguments.command == "batch":
            Path(arguments.output).unlink(missing_ok=True)
        assert main(["sets.txt" if word == "-" else word for word in words]) == 0, (words, capsys.readouterr().err)
    for code in blocks(page, "python"):
        if "py2neo" not in code:
            for path in Path().glob("stories.jsonl*"):
                path.unlink()
            with Storyteller() as teller:
                exec(code, {"Storyteller": Storyteller, "teller": teller})


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CREDITS.md"], ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings], target
