import json
import os
import signal
import subprocess
import time
from contextlib import closing

from kg_loader.server.bulk import is_empty
from kg_loader.server.connection import Connection

from .conftest import TALEGRAPH, run


def test_a_server_that_holds_anything_is_not_replaced(server):
    with closing(Connection(server.up())) as connection:
        for made, gone in [
            ("CREATE (:Note)", "MATCH (n:Note) DELETE n"),
            ("CREATE INDEX mine FOR (n:Note) ON (n.text)", "DROP INDEX mine"),
        ]:
            connection.ask(made, {})
            assert not is_empty(connection)
            connection.ask(gone, {})
            assert is_empty(connection)


def test_a_first_fill_can_be_killed_while_it_imports_and_while_it_restarts(server, monkeypatch):
    monkeypatch.setenv("TALEGRAPH_HOME", str(server.folder.path.parent))
    for sign in ("importing-*/data", "restarting"):
        with subprocess.Popen(
            [TALEGRAPH, "neo4j", "sync"], stderr=subprocess.DEVNULL, start_new_session=True
        ) as syncing:
            while not list(server.folder.path.glob(sign)) or (sign == "restarting" and server.folder.process()):
                assert syncing.poll() is None
                time.sleep(0.005)
            os.killpg(syncing.pid, signal.SIGKILL)
    report = json.loads(run("neo4j", "sync", "--json").stdout)
    assert (report["written"], report["logged"]) == (["stories"], [])
    embedded = run("plan", "love", "cat", "--seed", 1, check=True).stdout
    monkeypatch.setenv("NEO4J_URI", report["uri"])
    assert run("plan", "love", "cat", "--seed", 1).stdout == embedded
