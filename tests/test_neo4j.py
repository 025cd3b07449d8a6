"""Our own server: starting it, the bulk import, and its clients."""

import json
import os
import random
import shutil
import socket
import stat
import subprocess
import urllib.parse
from contextlib import closing
from pathlib import Path

import polars as pl
import psutil
import py2neo
import pytest

from kg_loader.server.connection import Connection
from kg_loader.server.guide import saved_queries
from talegraph import Storyteller

from .conftest import cited, free_ports, lacking, run
from .dumps import ENTITIES, ODD_NAMES, odd_triples, write_conceptnet, write_dbpedia, write_wordnet

WORDS = ["cat", "nap", "person", "love", "beer", "kvass", "snore", "river", "Paris", "Marie Curie", "Tina", "go", "wug"]


def fill(server, folder):
    """Load every kind of source into the server's own home, sync, and return the report of that."""
    edges = [
        ("cat", "Desires", "nap", 2.8),
        ("cat", "NotDesires", "bath"),
        ("cat", "Desires", "bath"),
        ("cat", "IsA", "cat"),
    ]
    edges += [
        ("person", "Desires", word, 1 + at % 3)
        for at, word in enumerate(["love", "beer", "nap", *map(str, range(300))])
    ]
    (folder / "own.csv").write_text('start,relation,end\nwug,"`]->() DETACH DELETE n //",beer\nwug,lives in,river\n')
    with Storyteller(server.folder.path.parent) as teller:
        teller.load("conceptnet", write_conceptnet(folder / "a.csv", edges))
        teller.load("wordnet", write_wordnet(folder / "wordnet"))
        teller.load("dbpedia", write_dbpedia(folder / "a.nt", ENTITIES + odd_triples()))
        teller.load("edges", folder / "own.csv", name="own")
        return teller.sync()


@pytest.fixture(scope="module")
def filled(server, tmp_path_factory):
    return fill(server, tmp_path_factory.mktemp("dumps"))


@pytest.fixture
def both(server, filled, monkeypatch):
    """A teller on the embedded store and one on the server, which needs no NEO4J_PASSWORD."""
    monkeypatch.setenv("TALEGRAPH_HOME", str(server.folder.path.parent))
    with Storyteller() as embedded:
        monkeypatch.setenv("NEO4J_URI", server.up().uri)
        with Storyteller() as served:
            yield embedded, served
            while served.curation.entries():
                served.curation.undo()


@pytest.fixture
def ask(server, filled):
    with closing(Connection(server.up())) as connection:
        yield lambda query: connection.ask(query, {})


def test_it_listens_on_loopback_with_reports_off_and_a_private_password(server, ask):
    listening = [each.laddr for each in server.folder.process().net_connections() if each.status == psutil.CONN_LISTEN]
    assert {(each.ip.removeprefix("::ffff:"), each.port) for each in listening} == {
        ("127.0.0.1", port) for port in server.folder.ports()
    }
    settings = {row["name"]: row["value"] for row in ask("SHOW SETTINGS")}
    for name in ("dbms.usage_report.enabled", "client.allow_telemetry", "server.bolt.telemetry.enabled"):
        assert settings[name] == "false"
    assert stat.S_IMODE(server.folder.password_file.stat().st_mode) == 0o600
    texts = [path for pattern in ("conf/*", "logs/*", "*.json") for path in server.folder.path.glob(pattern)]
    assert not any(server.folder.password() in path.read_text() for path in texts)


def test_the_first_fill_is_a_bulk_import_that_keeps_every_name(filled, both, ask):
    assert (filled.bulk, len(filled.written)) == (True, 5)
    tables = [pl.read_parquet(source.folder / "nodes.parquet") for source in both[0]._desk.library.sources()]
    expected = set(pl.concat(tables).select("id", "name", "value").rows())
    assert {tuple(row.values()) for row in ask("MATCH (n:Talegraph) RETURN n.id, n.name, n.value")} == expected
    assert set(ODD_NAMES) <= {name for _, name, _ in expected}


def test_the_imported_edges_equal_the_tables(both, ask):
    ask("MATCH (l:TalegraphLoad) REMOVE l.fingerprints")  # so that every edge is compared
    report = both[1].sync()
    assert (report.written, report.logged, report.bulk) == ([], [], False)


def test_both_stores_give_the_same_plans_and_paths_before_and_after_curation(both):
    embedded, served = both
    rng = random.Random(0)
    for number in range(40):
        keywords = rng.sample(WORDS, rng.randint(2, 6))
        plan = served.plan(keywords, seed=number)
        assert plan == embedded.plan(keywords, seed=number)
        assert served.paths(*keywords[:2]).paths == embedded.paths(*keywords[:2]).paths
        if number >= 20 and plan.edges:
            edge = rng.choice(plan.edges)
            ends = edge.start_id, edge.relation, edge.end_id
            served.curation.block(*ends) if number % 2 else served.curation.weight(*ends, rng.choice([0.1, 50]))


def test_both_stores_give_the_same_plans_on_the_real_samples(real_teller, server, data):
    sets = [
        json.loads(line)["concept_set"]
        for line in (data / "keywords/commongen-lite.jsonl").read_text().splitlines()[:30]
    ]
    with pytest.MonkeyPatch.context() as patch:
        other = type(server)(real_teller.home)
        try:
            patch.setenv("NEO4J_URI", other.up(*free_ports(2)).uri)
            with Storyteller(real_teller.home) as served:
                served.sync()
                for keywords in ([word.split("_")[0] for word in each] for each in sets):
                    assert served.plan(keywords, seed=1) == real_teller.plan(keywords, seed=1)
        finally:
            other.down()


def test_a_links_query_finds_its_edges_whatever_their_names(both, ask):
    for at, name in enumerate(ODD_NAMES):
        found = both[1].paths(f"d:Odd_{at}", name, limit=1)
        (query,) = urllib.parse.parse_qs(urllib.parse.urlsplit(found.link).query)["arg"]
        assert not {"&", "#"} & set(query)
        edges = [(row["a"]["id"], row["r"].type, row["b"]["id"]) for row in ask(query)]
        assert edges == [(edge.start_id, edge.relation, edge.end_id) for edge in found.paths[0].edges]


def test_every_saved_query_answers_and_the_next_plan_obeys_it(both, ask):
    embedded, served = both
    queries = dict(
        zip(
            ["word", "paths", "plan", "suspicious", "block", "add", "weigh", "list", "undo"],
            saved_queries().values(),
            strict=True,
        )
    )
    assert len(ask(queries["word"])) == 25
    assert [step.type for step in ask(queries["paths"])[0]["path"]] == ["Desires"]
    assert {row["b"]["name"] for row in ask(queries["plan"])} >= {"someone love cat", "nap"}
    assert {(row["end"], row["why"]) for row in ask(queries["suspicious"])} >= {
        ("cat", "it loops"),
        ("bath", "another edge denies it"),
    }
    ask(queries["weigh"])
    assert 10 in [edge.weight for edge in served.plan("cat nap", seed=1).edges if edge.relation == "Desires"]
    ask(queries["block"])
    assert ("cat", "Desires", "nap", "conceptnet") not in cited(served.plan("cat nap", seed=1))
    ask(queries["add"].replace("'pizza'", "'Pizza'"))
    assert ("cat", "Desires", "pizza", "curation") in cited(served.plan("cat pizza", seed=1))
    assert [entry.action for entry in embedded.curation.entries()] == ["weight", "block", "add"]
    assert [row["action"] for row in ask(queries["list"])] == ["add", "block", "weight"]
    ask(queries["undo"].replace("00000000", ask(queries["list"])[1]["id"]))
    assert ("cat", "Desires", "nap", "conceptnet") in cited(served.plan("cat nap", seed=1))


def test_a_malformed_decision_from_browser_is_named_and_stops_no_plan(both, ask):
    ask(saved_queries()["6-add-an-edge.cypher"].replace("1.0 AS weight", "'heavy' AS weight"))
    done = run("plan", "cat")
    ask("MATCH (c:TalegraphCuration {weight: 'heavy'}) DELETE c")
    assert done.returncode == 0
    assert "is ignored (the weight 'heavy'" in done.stderr


def test_py2neo_reads_and_writes_it(server, filled):
    graph = py2neo.Graph(server.up().uri, auth=("neo4j", server.folder.password()))
    cat = graph.nodes.match("Talegraph", id="c:cat").first()
    assert {edge.end_node["name"] for edge in graph.match([cat], "Desires")} == {"nap", "bath"}
    assert graph.run("MATCH (n:Entity {name: $name}) RETURN count(n)", name="Nile").evaluate() == 1
    graph.create(note := py2neo.Node("Note", text="mine"))
    assert graph.exists(note)
    graph.delete(note)
    graph.service.connector.close()


def test_down_and_up_keep_the_graph_and_a_teller_carries_on(both):
    before = both[1].plan("cat nap", seed=1)
    assert [json.loads(run("neo4j", "down", "--json").stdout)["stopped"] for _ in range(2)] == [True, False]
    assert "is not answering" in run("plan", "cat").stderr
    assert "NEO4J_URI=bolt://localhost" in run("neo4j", "up").stdout
    assert both[1].plan("cat nap", seed=1) == before


def test_a_missing_program_or_a_taken_port_is_named(server, home, tmp_path):
    bare = {name: value for name, value in os.environ.items() if name != "JAVA_HOME"} | {"PATH": str(tmp_path)}
    bolt, http = free_ports(2)
    command = "neo4j", "up", "--bolt-port", bolt, "--http-port", http
    assert "Java is missing" in run(*command, env=bare).stderr
    (tmp_path / "java").symlink_to(server.folder.process().exe())
    assert "Maven is missing" in run(*command, env=bare).stderr
    with socket.create_server(("127.0.0.1", http)):
        assert "--http-port" in run(*command).stderr
    assert "no server to fill" in run("neo4j", "sync").stderr


def test_the_compose_file_is_valid_with_loopback_ports_and_no_password_of_its_own(server, ask):
    programs = [command for command in (["docker", "compose"], ["docker-compose"]) if shutil.which(command[0])]
    programs = [
        command for command in programs if not subprocess.run([*command, "version"], capture_output=True).returncode
    ]
    if not programs:
        lacking("Docker Compose is missing")
    file = Path(__file__).parents[1] / "docker-compose.yml"
    command = [*programs[0], "--file", file, "--env-file", os.devnull, "--profile", "gpu", "config", "--format", "json"]
    assert "set NEO4J_PASSWORD" in subprocess.run(command, capture_output=True, text=True).stderr
    services = json.loads(subprocess.check_output(command, env=os.environ | {"NEO4J_PASSWORD": "a password"}))[
        "services"
    ]
    assert {port["host_ip"] for service in services.values() for port in service.get("ports", ())} == {"127.0.0.1"}
    assert services["neo4j"]["healthcheck"]["test"]
    # Neo4j refuses to start with a setting that it does not know.
    names = services["neo4j"]["environment"].keys() - {"NEO4J_AUTH"}
    settings = {name.removeprefix("NEO4J_").replace("_", ".").replace("..", "_") for name in names}
    assert settings <= {row["name"] for row in ask("SHOW SETTINGS")}
