"""The HTTP API, on a real server with the real model."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from talegraph import InputError, Storyteller
from talegraph.serving.run import serve
from talegraph.serving.worker import BusyError, Worker

from .conftest import run
from .serving import serving

STREAM = {"accept": "application/x-ndjson"}
TOKEN = "a-token-of-some-length"


@pytest.fixture(scope="module")
def client(teller, tmp_path_factory):
    with serving(teller, tmp_path_factory.mktemp("served"), "--queue", "3") as client:
        yield client


@pytest.fixture(scope="module")
def twin(teller):
    with Storyteller(teller.home, drafts=2) as twin:
        twin.pipeline.writer, twin.pipeline.plotting = teller.pipeline.writer, teller.pipeline.plotting
        yield twin


def test_it_answers_what_python_does(client, twin):
    asked = {"keywords": ["love", "cat", "beer", "nap"], "seed": 1}
    assert client.post("/plan", json=asked).json() == twin.plan(**asked).to_dict()
    assert client.post("/tell", json=asked).json() == twin.tell(**asked).to_dict()
    first = {"sentence": "The tide went out.", "seed": 2, "sentences": 3}
    assert client.post("/continue", json=first).json() == twin.continue_story(**first).to_dict()
    assert client.get("/paths?start=cat&end=nap").json() == twin.paths("cat", "nap").to_dict()
    assert client.get("/status").json()["sources"] == twin.status()["sources"]
    assert client.get("/health").json() == {"status": "ok", "ready": True}
    assert client.get("/openapi.json").json()["paths"].keys() >= {"/tell", "/plan", "/continue", "/paths", "/health"}


def test_a_stream_has_the_plan_then_each_sentence_then_the_story(client):
    with client.stream("POST", "/tell", json={"keywords": "kite wind", "sentences": 3}, headers=STREAM) as response:
        queued, plan, *growing, last = map(json.loads, response.iter_lines())
    assert queued["queued"]
    assert [each["verb"] for each in plan["plan"]["triples"]] == [each["verb"] for each in last["story"]["triples"]]
    assert [len(line["sentences"]) for line in growing] == [1, 2, 3]
    assert growing[-1]["sentences"] == last["story"]["sentences"]


def test_edges_that_a_client_sends_are_not_believed(client):
    real, *_ = client.post("/plan", json={"keywords": "kite wind", "seed": 1}).json()["triples"]
    triples = [real | {"verb": "devour"}, real | {"edges": []}]
    made_up, same = client.post("/plan", json={"keywords": "kite wind", "triples": triples, "exact": True}).json()[
        "triples"
    ]
    assert (made_up["edges"], same["edges"]) == ([], real["edges"])


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("/tell", "{}", "1 to 12"),
        ("/tell", '{"keywords": "cat", "sentences": 11}', "3 to 10"),
        ("/tell", '{"keywords": "cat", "seed": "one"}', "seed"),
        ("/tell", '{"keyword": "cat"}', "keyword:"),
        ("/tell", '{"keywords": "cat", "keep": {"7": "Tom left."}}', "from 0 to 4"),
        ("/tell", '{"keywords": "\\ud800"}', "keyword"),
        ("/plan", '{"keywords": "porn"}', "blocked word"),
        ("/plan", "cat, nap", "JSON"),
        ("/continue", '{"sentence": " "}', "no letter"),
        ("/block", '{"start": "cat", "relation": "Eats", "end": "moon"}', "cat"),
    ],
)
@pytest.mark.parametrize("headers", [{}, STREAM])
def test_bad_input_is_a_422_with_the_cause(client, path, body, cause, headers):
    response = client.post(path, content=body, headers=headers | {"content-type": "application/json"})
    assert response.status_code == 422
    assert cause in response.json()["detail"]


@pytest.mark.parametrize("is_chunked", [False, True])
def test_an_oversized_body_is_a_413(client, is_chunked):
    body = json.dumps({"keywords": "a" * 70_000}).encode()
    response = client.post(
        "/tell", content=iter([body]) if is_chunked else body, headers={"content-type": "application/json"}
    )
    assert response.status_code == 413


def test_a_full_queue_is_a_429_and_the_rest_get_their_own_stories(client, twin):
    with ThreadPoolExecutor(8) as pool:
        responses = list(pool.map(lambda seed: client.post("/tell", json={"keywords": "dog", "seed": seed}), range(8)))
    assert {response.status_code for response in responses} == {200, 429}
    story = next(response for response in responses if response.status_code == 200).json()
    assert story == twin.tell("dog", seed=story["seed"]).to_dict()


def test_stories_share_passes_and_one_that_is_dropped_frees_its_place(twin, monkeypatch):
    decoder, sizes, gate = twin.pipeline.writer.decoder, [], threading.Event()
    read = decoder.read

    def counted(growths):
        sizes.append(len(growths))
        return read(growths)

    def ask(words):
        return worker.write(lambda: twin.pipeline.telling(words, 1, sentences=3), lambda story: story.keywords)

    monkeypatch.setitem(vars(decoder), "read", counted)
    worker = Worker(twin, queue=3)
    try:
        worker.call(gate.wait)
        cat, dropped, dog = ask("cat"), ask("owl"), ask("dog")
        with pytest.raises(BusyError):
            ask("fox")
        dropped.cancel()
        bad = ask("<|x|>")
        gate.set()
        assert isinstance(bad.exception(60), InputError)
        assert (cat.result(120), dog.result(120), max(sizes)) == (("cat",), ("dog",), 2)
    finally:
        gate.set()
        worker.stop()


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "http://site.test"},
        {"origin": "null"},
        {"origin": "http://127.0.0.1:1"},
        {"host": "site.test"},
        {"sec-fetch-site": "cross-site"},
    ],
)
def test_another_site_can_neither_ask_nor_change_the_graph(client, headers):
    edge = {"start": "someone take nap", "relation": "HasObject", "end": "nap"}
    assert client.post("/block", json=edge, headers=headers).status_code == 403
    assert client.get("/status", headers=headers).status_code == 403
    assert client.get("/status").json()["curation"] == 0


def test_beyond_loopback_needs_a_token_which_guards_all_but_the_page(teller, tmp_path):
    with pytest.MonkeyPatch.context() as patch:
        patch.delattr("socket.create_server")  # so that nothing could listen
        with pytest.raises(InputError, match="needs a token"):
            serve(teller, "0.0.0.0", 0, None, 1)
    assert "16 or more" in run("serve", "--token", "short", "--port", 0).stderr
    with serving(teller, tmp_path, TALEGRAPH_TOKEN=TOKEN) as client:
        asked = [{}, {"authorization": "Bearer wrong"}, {"authorization": f"Bearer {TOKEN}", "host": "stories.test"}]
        assert [client.get("/status", headers=headers).status_code for headers in asked] == [401, 401, 200]
        assert [client.get(path).status_code for path in ("/", "/health", "/page/main.js")] == [200] * 3
