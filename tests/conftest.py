import os
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

from kg_loader.errors import ServerError
from kg_loader.server.java import find_java
from kg_loader.server.local import LocalServer
from talegraph import Storyteller
from talegraph.extraction.parser import load_parser

from .dumps import write_conceptnet

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")

FLAGS = """
--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync
"""
TALEGRAPH = str(Path(sys.executable).parent / "talegraph")

if "PYTEST_XDIST_WORKER" in os.environ:  # two processes share the cores
    os.environ.setdefault("OMP_NUM_THREADS", str(max(os.cpu_count() // 2, 1)))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests stay together, and all those of Neo4j run in one process, which fetches it once."""
    servers = {item.path for item in items if "server" in item.fixturenames}
    for item in items:
        item.add_marker(pytest.mark.xdist_group("neo4j" if item.path in servers else item.path.stem))


@pytest.fixture(scope="session", autouse=True)
def shared_home(tmp_path_factory):
    """A home with the starter graph alone, for the tests that load nothing. The user's own is never touched,
    nor is their server.
    """
    folder = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TALEGRAPH_HOME", str(folder))
        patch.setenv("TALEGRAPH_MODEL", "gpt2")  # the faster one
        for name in [name for name in os.environ if name.startswith(("NEO4J_", "TALEGRAPH_TOKEN"))]:
            patch.delenv(name)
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


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """A real, empty Neo4j, with a home of its own."""
    try:
        find_java()
    except ServerError as error:
        lacking(str(error))
    if not shutil.which("mvn"):
        lacking("Maven is missing")
    server = LocalServer(tmp_path_factory.mktemp("server") / "a curator's home")
    try:
        server.up(*free_ports(2))
        yield server
    finally:
        server.down()


@pytest.fixture
def page():
    """A page that can reach nothing but localhost, and fails the test if it tries."""
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        lacking("Chromium is missing")
    flags = [*FLAGS.split(), "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost"]
    outside = []
    with sync_playwright() as playwright:
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        browser = playwright.chromium.launch(executable_path=chromium, args=flags, chromium_sandbox=not is_root)
        page = browser.new_page(viewport={"width": 1280, "height": 1240})
        page.route(
            re.compile("^https?://(?!localhost:)"), lambda route: (outside.append(route.request.url), route.abort())
        )
        yield page
        browser.close()
    assert outside == []


def lacking(reason):
    (pytest.fail if os.environ.get("TALEGRAPH_TEST_PROGRAMS") == "required" else pytest.skip)(reason)


def log_in(server, monkeypatch):
    """Use the server from another home, as any server is used."""
    monkeypatch.setenv("NEO4J_URI", server.up().uri)
    monkeypatch.setenv("NEO4J_PASSWORD", server.folder.password())


def free_ports(count):
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [each.getsockname()[1] for each in sockets]
    for each in sockets:
        each.close()
    return ports


def write_small_bart(folder):
    """BART base with one layer on each side."""
    from talegraph.decoding.weights import load_base

    layers = {"encoder_layers": 1, "decoder_layers": 1}
    for part in load_base("facebook/bart-base", "cpu", "sequence-to-sequence", **layers):
        part.save_pretrained(folder)
    return folder


def cited(plan):
    return {(edge.start, edge.relation, edge.end, edge.source) for edge in plan.edges}


def run(*arguments, **options):
    return subprocess.run([TALEGRAPH, *map(str, arguments)], capture_output=True, text=True, **options)
