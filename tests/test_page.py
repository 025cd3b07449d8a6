"""The page, in headless Chromium."""

import os
import re

import pytest
from playwright.sync_api import expect

from .serving import serving

expect.set_options(timeout=120_000)


@pytest.fixture(scope="module")
def address(teller, tmp_path_factory):
    with serving(teller, tmp_path_factory.mktemp("served"), "--host", "localhost") as client:
        yield str(client.base_url)


@pytest.fixture
def opened(page, address):
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: "Content Security" in message.text and errors.append(message.text))
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(address)
    yield page
    assert errors == []


def press(page, name):
    """Press a button that tells a story, and return its sentences."""
    with page.expect_request(re.compile("/(tell|continue)$")):
        page.get_by_role("button", name=name).press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Done.")
    return page.get_by_role("checkbox").all_inner_texts()


def begin(page, words):
    page.get_by_label("Your words").fill(words)
    page.get_by_label("Seed").fill("1")
    page.get_by_label("Sentences").fill("3")
    return press(page, "Tell a story")


def steps(page):
    return page.locator("#steps strong")


def test_a_story_is_marked_traced_kept_shared_and_restored_by_keyboard(opened):
    page, sentences = opened, begin(opened, "kite, wind, tree")
    assert len(sentences) == 3
    assert {text.lower()[:4] for text in page.locator("mark").all_inner_texts()} == {"kite", "wind", "tree"}
    plan = steps(page).all_inner_texts()
    expect(page.locator("#drawing g[data-step]")).to_have_count(len(plan))
    for sentence in page.get_by_role("checkbox").all():
        sentence.hover()
        if page.locator("li.lit").count():
            break
    expect(page.locator("li.lit .edges").first).to_contain_text("stories")
    assert page.locator("g.lit").count() == page.locator("li.lit").count() > 0
    assert ":7474/browser" in page.get_by_role("link", name="Open in Neo4j Browser").first.get_attribute("href")

    page.get_by_role("checkbox").nth(1).press("Space")
    rewritten = press(page, "Rewrite the rest")
    assert (rewritten[1], rewritten != sentences, steps(page).all_inner_texts()) == (sentences[1], True, plan)

    page.get_by_role("button", name="Copy", exact=True).press("Enter")
    expect(page.get_by_role("status")).to_contain_text("copied")
    assert " ".join(rewritten) in page.evaluate("navigator.clipboard.readText()")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").press("Enter")
    assert " ".join(rewritten) in download.value.path().read_text()

    page.reload()
    expect(steps(page)).to_have_text(plan)
    expect(page.get_by_label("Your words")).to_have_value("kite, wind, tree")
    assert press(page, "Tell this plan") == rewritten


def test_a_plan_is_edited_and_a_bad_edge_is_blocked(opened):
    page = opened
    begin(page, "cake, party, oven")
    first, second, *rest = steps(page).all_inner_texts()
    page.get_by_label(f"Down: {first}").press("Enter")
    expect(steps(page)).to_have_text([second, first, *rest])
    page.get_by_label(f"Remove: {second}").press("Enter")
    expect(steps(page)).to_have_text([first, *rest])
    other = page.get_by_label(f"Swap: {first}").select_option(index=1)[0]
    expect(steps(page)).to_have_text([other, *rest])
    expect(page.locator("#steps .edges").first).to_contain_text("stories")
    page.get_by_label("A fact of your own").fill("<b>Ada</b>, juggle, eggs")
    page.keyboard.press("Enter")
    expect(steps(page)).to_have_text([other, *rest, "<b>Ada</b> juggle eggs"])
    press(page, "Tell this plan")
    assert steps(page).all_inner_texts() == [other, *rest, "<b>Ada</b> juggle eggs"]
    assert page.locator("main b").count() == 0

    page.get_by_label(f"Pin: {other}").press("Enter")
    press(page, "New plan, keeping pins")
    planned = steps(page).all_inner_texts()
    assert (other in planned, "<b>Ada</b> juggle eggs" in planned) == (True, False)
    page.locator("#steps > li", has_text=other).get_by_role("button", name="Block").first.press("Enter")
    expect(steps(page)).to_have_count(len(planned) - 1)
    assert page.evaluate("fetch('status').then((response) => response.json())")["curation"] == 1
    page.get_by_role("button", name="Undo the block").press("Enter")
    expect(page.get_by_role("status")).to_contain_text("back in the graph")


def test_a_first_sentence_is_continued_with_an_event_of_ones_own(opened):
    opened.get_by_label("A first sentence").check()
    assert begin(opened, "Tom went fishing.")[0] == "Tom went fishing."
    opened.get_by_label("A fact of your own").fill("3=sell the boat")
    opened.keyboard.press("Enter")
    expect(steps(opened).last).to_have_text("sell the boat")
    assert "boat" in press(opened, "Tell this plan")[2]


def test_it_fits_a_phone_in_light_and_dark_and_says_what_is_wrong(opened, address):
    page, colours = opened, set()
    page.get_by_label("Your words").fill("<|x|>")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("marker")
    page.set_viewport_size({"width": 360, "height": 740})
    begin(page, "lighthouse, cake, storm")
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        colours.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        if folder := os.environ.get("TALEGRAPH_TEST_PICTURES"):
            page.screenshot(path=f"{folder}/{scheme}.png", full_page=True)
    assert len(colours) == 2
    page.goto(f"{address}docs")
    expect(page.get_by_role("heading", name="POST /tell")).to_be_visible()
