import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from talegraph import Storyteller
from talegraph.extraction.parser import load_parser

from .dumps import write_conceptnet

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")

TALEGRAPH = str(Path(sys.executable).parent / "talegraph")


@pytest.fixture(scope="session", autouse=True)
def shared_home(tmp_path_factory):
    """A home with the starter graph alone, for the tests that load nothing. The user's own is never touched."""
    folder = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TALEGRAPH_HOME", str(folder))
        yield folder


@pytest.fixture(scope="session")
def parser(shared_home):
    return load_parser(shared_home)


@pytest.fixture(scope="session")
def teller(shared_home):
    with Storyteller(shared_home) as teller:
        yield teller


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("TALEGRAPH_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def parsing_home(home, parser, shared_home):
    if (shared_home / "models").exists():
        shutil.copytree(shared_home / "models", home / "models")
    return home


@pytest.fixture
def planner_with(home, tmp_path):
    """Makes a Storyteller whose graph has these ConceptNet edges beside the starter graph."""
    with Storyteller(home) as teller:

        def load(*edges):
            teller.load("conceptnet", write_conceptnet(tmp_path / "edges.csv", edges))
            return teller

        yield load


@pytest.fixture(scope="session")
def data():
    if not (folder := os.environ.get("TALEGRAPH_TEST_DATA")):
        pytest.skip("set TALEGRAPH_TEST_DATA to a folder of real dumps (docs/development.md)")
    return Path(folder)


@pytest.fixture(scope="session")
def real_teller(data, tmp_path_factory):
    with Storyteller(tmp_path_factory.mktemp("real")) as teller:
        assert teller.load("conceptnet", data / "conceptnet/assertions-en.csv.gz").source.kept == 506_015
        assert teller.load("wordnet", data / "wordnet/wordnet-3.0.tar.gz").source.kept == 117_659
        yield teller


def run(*arguments, **options):
    return subprocess.run([TALEGRAPH, *map(str, arguments)], capture_output=True, text=True, check=False, **options)
