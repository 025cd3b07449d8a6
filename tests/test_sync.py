"""Filling a server over Bolt, and what curators do to it with Cypher of their own."""

import json
import subprocess
import time
from contextlib import closing

import pytest

from kg_loader.conceptnet import read_conceptnet
from kg_loader.curation.curator import Curator
from kg_loader.desk import Desk
from kg_loader.library import Library
from kg_loader.server.connection import Connection
from talegraph import ServerError, Storyteller

from .conftest import TALEGRAPH, cited, free_ports, log_in, run
from .dumps import write_conceptnet

EDGES = [("/c/en/cat/n", "Desires", "nap", 2), ("cat", "Desires", "milk", 3), ("owl", "IsA", "bird", 1)]
LOADED = {("cat", "Desires", "nap", 2), ("cat", "Desires", "milk", 3), ("owl", "IsA", "bird", 1)}
NAP = "MATCH (a {id: 'c:cat'})-[r:Desires]->(b {id: 'c:nap'})"
MANY = [(f"a{number}", "IsA", f"b{number % 999}") for number in range(60_000)]


@pytest.fixture
def cypher(server, monkeypatch):
    log_in(server, monkeypatch)
    with closing(Connection(server.up())) as connection:
        connection.ask("MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS", {})
        yield lambda query: [tuple(row.values()) for row in connection.ask(query, {})]


@pytest.fixture
def desk(cypher, home, tmp_path):
    """Without the starter graph, which would take most of each test's time."""
    with closing(Desk(Library(home))) as desk:
        load(desk, tmp_path, EDGES)
        yield desk


def load(desk, tmp_path, edges):
    return desk.load("conceptnet", read_conceptnet, [write_conceptnet(tmp_path / "edges.csv", edges)])


def seen(desk):
    view = desk.view()
    steps = view.outgoing(["c:cat", "c:owl", "c:nap"], view.relations)
    return {(step.start.name, step.relation, step.end.name, step.weight) for step in steps}


def test_a_sync_makes_its_constraints_and_a_second_one_changes_nothing(desk, cypher):
    everything = "MATCH (a)-[r]->(b) RETURN elementId(r), a.name, type(r), b.name, r.weight ORDER BY elementId(r)"
    before = cypher(everything)
    assert {row[1:] for row in before} == seen(desk) == LOADED
    assert desk.sync().written == []
    assert cypher(everything) == before
    assert {("talegraph_id",), ("talegraph_name",)} <= set(cypher("SHOW INDEXES YIELD name"))


def test_a_reload_replaces_our_edges_and_touches_nothing_else(desk, cypher, tmp_path):
    cypher("CREATE (:Concept:Node {id: 'c:bird', name: 'mine'})-[:IsA {source: 'conceptnet'}]->(:Person), (:Lonely)")
    cypher("MATCH (owl:Talegraph {id: 'c:owl'}) CREATE (:Note {text: 'mine'})-[:ABOUT]->(owl)")
    foreign = "MATCH (n) WHERE none(label IN labels(n) WHERE label STARTS WITH 'Talegraph') "
    foreign += "RETURN elementId(n), labels(n), properties(n), COUNT { (n)--() } ORDER BY elementId(n)"
    before = cypher(foreign)
    assert load(desk, tmp_path, [("cat", "Desires", "fish", 4)]).synced.written == ["conceptnet"]
    assert seen(desk) == {("cat", "Desires", "fish", 4)}
    assert cypher(foreign) == before
    assert cypher("MATCH (n:Talegraph) RETURN n.name ORDER BY n.name") == [("cat",), ("fish",), ("owl",)]


@pytest.mark.parametrize(
    ("edit", "logged"),
    [
        (f"{NAP} DELETE r", ["block cat -Desires-> nap"]),
        (f"{NAP} DETACH DELETE b", ["block cat -Desires-> nap"]),
        (f"{NAP} SET r.weight = 9", ["weight cat -Desires-> nap (9)"]),
        (
            f"{NAP} CREATE (a)-[s:HasA]->(b) SET s = properties(r) DELETE r",
            ["add cat -HasA-> nap (2)", "block cat -Desires-> nap"],
        ),
        (
            f"{NAP} MATCH (c {{id: 'c:owl'}}) CREATE (c)-[s:Desires]->(b) SET s = properties(r) DELETE r",
            ["add owl -Desires-> nap (2)", "block cat -Desires-> nap"],
        ),
    ],
    ids=["deleted", "node deleted", "weighed", "retyped", "moved"],
)
@pytest.mark.parametrize("reload", [False, True], ids=["sync", "reload"])
def test_an_edit_in_cypher_is_logged_and_never_undone(desk, cypher, tmp_path, edit, logged, reload):
    cypher(edit)
    edited = set(cypher("MATCH (a)-[r]->(b) RETURN a.name, type(r), b.name, r.weight"))
    report = load(desk, tmp_path, [*EDGES, ("a", "IsA", "b")]).synced if reload else desk.sync()
    assert list(map(str, report.logged)) == logged
    assert seen(desk) == edited
    assert desk.sync().logged == desk.sync().logged == []
    for _ in logged:
        Curator(desk).undo()
    assert seen(desk) == LOADED


def test_an_edit_is_logged_after_loads_that_the_server_missed(desk, cypher, home, tmp_path):
    cypher(f"{NAP} DELETE r")
    for word in ("b", "c"):
        Library(home).load(
            "conceptnet", read_conceptnet, [write_conceptnet(tmp_path / word, [*EDGES, ("a", "IsA", word)])]
        )
    desk.view()
    assert "talegraph neo4j sync" in desk.notes[0]
    assert list(map(str, desk.sync().logged)) == ["block cat -Desires-> nap"]


@pytest.mark.parametrize(
    "change", ["SET r.note = 'doubtful'", "SET r.weight = 'high'", "SET r.start_pos = 'v'", "REMOVE r.serial"]
)
def test_an_edit_that_the_log_cannot_hold_stops_the_sync_and_is_listed(desk, cypher, tmp_path, change):
    cypher(f"{NAP} {change}")
    edited = cypher(f"{NAP} RETURN properties(r)")
    with pytest.raises(ServerError, match=r"changed .*cat -Desires-> nap"):
        load(desk, tmp_path, [*EDGES, ("a", "IsA", "b")])
    assert edited[0] in cypher(f"{NAP} RETURN properties(r)")
    assert desk.sync("discard").discarded
    assert (seen(desk), desk.log.entries()) == (LOADED, [])


def test_a_mass_deletion_stops_the_sync_until_it_is_confirmed(desk, cypher, tmp_path):
    load(desk, tmp_path, EDGES + MANY[:1200])
    cypher("MATCH ()-[r:IsA]->() DELETE r")
    with pytest.raises(ServerError, match="There are 1,201"):
        desk.sync()
    assert len(desk.sync("log").logged) == 1201


def test_a_sync_that_stops_logs_and_undoes_nothing_in_any_source(desk, cypher, tmp_path):
    desk.load("another", read_conceptnet, [write_conceptnet(tmp_path / "b.csv", MANY[:20])])
    cypher(f"{NAP} DELETE r")
    cypher("MATCH ()-[r {source: 'another'}]->() DELETE r")
    with pytest.raises(ServerError, match="There are 20 in another"):
        desk.sync()
    assert (desk.log.entries(), cypher(f"{NAP} RETURN r")) == ([], [])
    assert desk.sync("discard").discarded == 21
    assert seen(desk) == LOADED


def test_an_edit_that_contradicts_a_decision_stops_the_sync(desk, cypher):
    cypher(f"{NAP} SET r.weight = 0.5")
    Curator(desk).weight("cat", "Desires", "nap", 50)
    with pytest.raises(ServerError, match=r"\(0.5\), against weight cat -Desires-> nap \(50\)"):
        desk.sync()


def test_a_deleted_or_changed_decision_holds_and_the_curator_is_told(desk, cypher, capsys):
    Curator(desk).weight("cat", "Desires", "nap", 50)
    cypher("MATCH (c:TalegraphCuration) SET c.weight = 1")
    desk.sync()
    assert "(50)` holds until it is undone" in capsys.readouterr().err
    cypher("MATCH (c:TalegraphCuration) DELETE c")
    assert "only an undo ends one" in str(desk.sync())


def test_putting_an_edge_back_renames_no_node(desk, cypher):
    cypher(f"{NAP} SET r.weight = 9, b.name = 'snooze'")
    desk.sync()
    assert cypher(f"{NAP} RETURN b.name, r.weight") == [("snooze", 2)]


def test_a_home_without_the_tables_does_not_write_over_edits(desk, cypher, tmp_path):
    cypher(f"{NAP} DELETE r")
    with closing(Desk(Library(tmp_path / "other"))) as other, pytest.raises(ServerError, match="lacks the tables"):
        load(other, tmp_path, EDGES[:2])
    assert len(desk.sync().logged) == 1


def test_two_curators_share_their_decisions_through_the_server(desk, tmp_path):
    with closing(Desk(Library(tmp_path / "other"))) as other:
        assert seen(other) == LOADED
        Curator(desk).block("cat", "Desires", "nap")
        Curator(other).block("owl", "IsA", "bird")
        assert seen(desk) == seen(other) == {("cat", "Desires", "milk", 3)}
        assert desk.log.entries() == other.log.entries()


@pytest.mark.parametrize("victim", ["sync", "server"])
def test_a_death_mid_sync_loses_nothing_and_is_not_taken_for_edits(cypher, server, home, tmp_path, victim):
    run("load", "conceptnet", write_conceptnet(tmp_path / "a.csv", EDGES), check=True)
    before = run("plan", "cat", "nap", "--seed", 1).stdout
    command = [TALEGRAPH, "load", "conceptnet", write_conceptnet(tmp_path / "b.csv", MANY)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as loading:
        while not cypher("MATCH (l:TalegraphLoad {state: 'writing'}) WHERE l.written > 0 RETURN l"):
            assert loading.poll() is None
            time.sleep(0.02)
        (loading if victim == "sync" else server.folder.process()).kill()
        message = loading.stderr.read()
    if victim == "server":
        assert loading.returncode == 1
        assert "is loaded, but the server lacks it" in message
        assert "Traceback" not in message
        server.up()
    assert run("plan", "cat", "nap", "--seed", 1).stdout == before
    assert "unfinished sync" in run("status").stdout
    report = json.loads(run("neo4j", "sync", "--json").stdout)
    assert (report["written"], report["logged"]) == (["conceptnet"], [])
    assert cypher("MATCH ()-[r {source: 'conceptnet'}]->() RETURN count(r), count(DISTINCT r.serial)") == [
        (60_000, 60_000)
    ]
    with Storyteller(home) as teller:
        assert "conceptnet" not in {edge[3] for edge in cited(teller.plan("cat nap", seed=1))}


def test_an_unusable_server_is_an_error_and_never_a_switch_to_the_embedded_store(cypher, home, tmp_path, monkeypatch):
    assert "holds no Talegraph graph yet" in run("plan", "cat").stderr
    dump = write_conceptnet(tmp_path / "a.csv", EDGES)
    for name, value, cause in [
        ("NEO4J_DATABASE", "other", "NEO4J_DATABASE"),
        ("NEO4J_PASSWORD", "not-the-password", "refused the user name or password"),
        ("NEO4J_URI", f"bolt://127.0.0.1:{free_ports(1)[0]}", "is not answering"),
        ("NEO4J_URI", "bolt://neo4j:not-the-password@localhost", "not a Bolt address"),
    ]:
        monkeypatch.setenv(name, value)
        for command in (["plan", "cat"], ["load", "conceptnet", dump]):
            done = run(*command)
            assert (bool(done.returncode), done.stdout, done.stderr.count("\n")) == (True, "", 1)
            assert cause in done.stderr
            assert "not-the-password" not in done.stderr
    assert not list(home.glob("sources/*"))
