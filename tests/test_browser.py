"""Neo4j Browser itself, in headless Chromium."""

import os
import subprocess
import urllib.parse
import urllib.request
import zipfile
from io import BytesIO

import pytest
from playwright.sync_api import expect

from talegraph import Storyteller

from .conftest import TALEGRAPH, cited, run
from .dumps import write_conceptnet

NAP = ("cat", "Desires", "nap", "conceptnet")
EDGES = [
    ("cat", "Desires", "nap", 2.8),
    ("cat", "CapableOf", "sleep", 3.5),
    ("nap", "IsA", "sleep", 2),
    ("cat", "AtLocation", "sofa", 2),
    ("sofa", "UsedFor", "nap", 1),
    ("R&D #1", "RelatedTo", "o'clock"),
]

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def curating(server, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TALEGRAPH_HOME", str(server.folder.path.parent))
        patch.setenv("NEO4J_URI", server.up().uri)
        with Storyteller() as teller:
            teller.load("conceptnet", write_conceptnet(tmp_path_factory.mktemp("dump") / "a.csv", EDGES))
            yield teller


def log_in(page, server, url):
    page.goto(url)
    page.get_by_test_id("username").fill("neo4j")
    page.get_by_test_id("password").fill(server.folder.password())
    page.get_by_test_id("connect").click()
    expect(page.get_by_text("See why a story said something")).to_be_visible()


def run_editor(page, showing):
    expect(page.get_by_test_id("activeEditor")).to_contain_text(showing)
    page.get_by_test_id("editor-Run").click()
    return page.get_by_test_id("frame").first


def run_slide(page, title, showing):
    guide = page.get_by_test_id("frame").filter(has=page.get_by_test_id("nextSlide"))
    while not guide.get_by_role("heading", name=title).is_visible():
        guide.get_by_test_id("nextSlide").click()
    guide.locator("pre.runnable:visible").click()
    return run_editor(page, showing)


def test_a_curator_plays_the_guide_sees_a_path_blocks_an_edge_and_the_plan_changes(curating, server, page):
    assert NAP in cited(curating.plan("cat nap", seed=1))
    log_in(page, server, server.up().browser)
    drawn = run_slide(page, "Paths between two words", "first")
    expect(drawn.locator("g.node")).to_contain_text(["cat"])
    expect(drawn.locator("g.relationship").filter(has_text="Desires")).to_have_count(1)
    expect(drawn.locator("g.node").filter(has_text="sofa").locator("circle.b-outline")).to_have_attribute(
        "fill", "#8DCC93"
    )
    page.wait_for_timeout(1500)  # for the layout to settle
    blocked = run_slide(page, "Block an edge", "Desires")
    expect(blocked.get_by_role("cell", name='"block"')).to_be_visible()
    if screenshot := os.environ.get("TALEGRAPH_TEST_SCREENSHOT"):
        page.screenshot(path=screenshot)
    assert NAP not in cited(curating.plan("cat nap", seed=1))
    assert "block cat -Desires-> nap" in run("curate", "list").stdout


def test_a_link_opens_its_subgraph(curating, server, page):
    log_in(page, server, run("paths", "R&D #1", "o'clock").stdout.split()[-1])
    drawn = run_editor(page, "UNWIND")
    expect(drawn.locator("g.node")).to_have_count(2)
    expect(drawn.locator("g.relationship")).to_contain_text(["RelatedTo"])


def test_the_guide_is_served_for_other_servers():
    with subprocess.Popen([TALEGRAPH, "neo4j", "guide", "--port", "0"], stdout=subprocess.PIPE, text=True) as serving:
        try:
            url = [serving.stdout.readline() for _ in range(3)][-1].split()[-1]
            with (
                urllib.request.urlopen(url) as guide,
                urllib.request.urlopen(urllib.parse.urljoin(url, "queries.zip")) as saved,
            ):
                assert guide.headers["Access-Control-Allow-Origin"] == "*"
                assert guide.read().count(b"runnable") == len(zipfile.ZipFile(BytesIO(saved.read())).namelist()) == 9
        finally:
            serving.kill()
