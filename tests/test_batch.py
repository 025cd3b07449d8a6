"""Batches on the real model, stopped in every way."""

import csv
import json
import random
import resource
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pyarrow.parquet as pq
import pytest

from talegraph import InputError, Storyteller
from talegraph.batching.ledger import open_ledger

from .conftest import TALEGRAPH, run

WORDS = ["cat", "boat", "snow", "cake", "piano", "garden", "doctor", "train", "letter", "horse", "beach", "key"]
SETS = [[word, WORDS[at % 12 - 5]] for at, word in enumerate(WORDS * 2)]
OPTIONS = ["--drafts", "1", "--seed", "5"]


@pytest.fixture(scope="module")
def quick(teller):
    with Storyteller(teller.home, drafts=1) as quick:
        quick.pipeline.writer, quick.pipeline.plotting = teller.pipeline.writer, teller.pipeline.plotting
        yield quick


@pytest.fixture(scope="module")
def whole(quick, tmp_path_factory):
    """An input, and the output of a run that nothing disturbed."""
    source = tmp_path_factory.mktemp("batch") / "in.txt"
    source.write_text("".join(", ".join(keywords) + "\n" for keywords in SETS))
    return source, quick.batch(source, source.with_suffix(".jsonl"), seed=5).output.read_bytes()


def wait_for_a_row(process, output):
    while not (output.exists() and output.stat().st_size):
        assert process.poll() is None
        time.sleep(0.02)


def test_rows_keep_their_order_and_seeds_however_they_are_grouped(quick, whole):
    records = list(map(json.loads, whole[1].splitlines()))
    assert [(record["row"], record["keywords"]) for record in records] == list(enumerate(SETS, 1))
    assert len({record["text"] for record in records}) == len(SETS)
    assert quick.tell(SETS[20], seed=records[20]["seed"]).to_dict().items() <= records[20].items()
    first, bad, third = quick.tell_many([SETS[0], [], {"keywords": SETS[2]}], seed=5)
    assert (first.text, type(bad), third.text) == (records[0]["text"], InputError, records[2]["text"])


def test_each_format_holds_every_kind_of_row(quick, tmp_path):
    rows = [
        {"id": 1, "keywords": "cat nap", "=note": "=cmd()", "title": "-5"},
        {"id": 2, "triples": [["Ada", "tame", "dragon"]], "=note": 'two\n"lines" é'},
        {"id": 3, "keywords": list("abcdefghijklm"), "=note": {"a": 1}},
        {"id": 4, "first_sentence": "Tom went fishing.", "seed": 9},
    ]
    (source := tmp_path / "in.jsonl").write_text("\n\n".join(map(json.dumps, rows)))
    for suffix in ("jsonl", "csv", "parquet"):
        reports = [quick.batch(source, tmp_path / f"out.{suffix}", seed=1) for _ in range(2)]
        assert [(each.rows, each.errors, each.new) for each in reports] == [(4, 1, 4), (4, 1, 0)]
    records = list(map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines()))
    assert [record["id"] for record in records] == [1, 2, 3, 4]
    assert (records[1]["keywords"], records[1]["triples"][0]["origin"]) == (["Ada", "dragon"], "user")
    assert (records[2]["line"], records[2]["error"]) == (5, "13 keywords were given: give 1 to 12")
    assert (records[3]["sentences"][0], records[3]["seed"]) == ("Tom went fishing.", 9)

    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        table = list(csv.DictReader(file))
    assert [row["'=note"] for row in table] == ["'=cmd()", 'two\n"lines" é', '{"a": 1}', ""]
    assert (table[0]["input_title"], table[0]["text"]) == ("-5", records[0]["text"])
    assert json.loads(table[0]["triples"]) == records[0]["triples"]

    records[2]["=note"] = '{"a": 1}'
    stored = pq.read_table(tmp_path / "out.parquet").to_pylist()
    assert [{name: value for name, value in row.items() if value is not None} for row in stored] == records


@pytest.mark.parametrize("suffix", [".jsonl", ".csv"])
def test_an_output_cut_at_any_byte_is_completed(quick, tmp_path, suffix):
    (source := tmp_path / "in.csv").write_text("keywords,id\n" + "".join(f',"{at}\r\né"""\n' for at in range(5)))
    output = quick.batch(source, tmp_path / f"out{suffix}").output
    content = output.read_bytes()
    for size in [0, len(content) - 1, *random.Random(0).sample(range(len(content)), 40)]:
        output.write_bytes(content[:size])
        assert quick.batch(source, output).errors == 5
        assert output.read_bytes() == content


def test_a_killed_run_and_a_full_disk_lose_nothing_and_a_second_run_is_refused(quick, whole, tmp_path):
    source, expected = whole
    command = [TALEGRAPH, "batch", source, "-o", output := tmp_path / "out.jsonl", *OPTIONS]
    with subprocess.Popen(command) as process:
        wait_for_a_row(process, output)
        with pytest.raises(InputError, match="another run is writing"):
            quick.batch(source, output, overwrite=True)
        process.kill()
    assert 0 < len(output.read_bytes()) < len(expected)
    limit = len(expected) * 3 // 4
    full = run(*command[1:], preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
    assert (full.returncode, "the same command carries on" in full.stderr) == (1, True)
    last = run(*command[1:])
    assert (last.returncode, "Carrying on" in last.stderr, output.read_bytes()) == (0, True, expected)
    assert "24 stories and 0 errors" in last.stdout


def test_other_work_is_never_overwritten_or_mixed_in(quick, teller, tmp_path):
    source, other, output = tmp_path / "in.txt", tmp_path / "other.txt", tmp_path / "out.jsonl"
    source.write_text("!\n?\n.\n")
    other.write_text("?\n")
    output.write_text("mine")
    with pytest.raises(InputError, match="exists"):
        quick.batch(source, output)
    with pytest.raises(InputError, match="is the input"):
        quick.batch(output, output, overwrite=True)
    with pytest.raises(InputError, match="not a file"):
        quick.batch(tmp_path / "absent", output, overwrite=True)
    assert output.read_text() == "mine"
    content = quick.batch(source, output, seed=1, overwrite=True).output.read_bytes()
    for cause, who, given, seed in [
        ("input", quick, other, 1),
        ("seed", quick, source, 2),
        ("drafts", teller, source, 1),
    ]:
        with pytest.raises(InputError, match=f"another .*{cause}"):
            who.batch(given, output, seed=seed)
    assert output.read_bytes() == content
    output.write_bytes(edited := b"".join(content.splitlines(keepends=True)[::2]))
    with pytest.raises(InputError, match="changed at its row 2"):
        quick.batch(source, output)
    assert output.read_bytes() == edited
    with open_ledger(output) as ledger:
        ledger.begin({"format": 2})
    with pytest.raises(InputError, match="upgrade Talegraph"):
        quick.batch(source, output)


def test_stdin_is_read_and_a_bad_row_shows_in_the_exit_status(whole, tmp_path):
    result = run(
        "batch", "-", "-o", tmp_path / "out.jsonl", *OPTIONS, "--json", input=f"{';'.join(SETS[0])}\n\n<|x|>\n"
    )
    first, second = (tmp_path / "out.jsonl").read_bytes().splitlines()
    assert (result.returncode, json.loads(result.stdout)["errors"], json.loads(second)["line"]) == (3, 1, 3)
    assert first == whole[1].splitlines()[0]


CLUSTER = """
import sys
from ray.cluster_utils import Cluster
from talegraph.batching.cluster import on_loopback
with on_loopback():
    cluster = Cluster()
    for _ in range(2):
        cluster.add_node(num_cpus=1, num_gpus=0, object_store_memory=2**27, include_dashboard=False)
    print("at", cluster.address, flush=True)
    sys.stdin.read()
    cluster.shutdown()
"""


def addresses(process):
    """Return those that a process and its children listen on or are connected to."""
    found = set()
    for each in (process, *process.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            found |= {end.ip for link in each.net_connections() for end in (link.laddr, link.raddr) if end}
    return {address.removeprefix("::ffff:") for address in found}


def test_two_nodes_write_the_same_output_though_a_worker_is_killed(whole, tmp_path, monkeypatch):
    private = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": "a" * 64}
    for name, value in (private | {"RAY_USAGE_STATS_ENABLED": "0"}).items():
        monkeypatch.setenv(name, value)
    with subprocess.Popen([sys.executable, "-c", CLUSTER], stdin=-1, stdout=-1, text=True) as cluster:
        address = next(line.split()[1] for line in cluster.stdout if line.startswith("at "))
        output, nodes = tmp_path / "out.jsonl", psutil.Process(cluster.pid)
        with subprocess.Popen([TALEGRAPH, "batch", whole[0], "-o", output, *OPTIONS, "--ray", address]) as batch:
            wait_for_a_row(batch, output)
            workers = [each for each in nodes.children(recursive=True) if "MapWorker" in " ".join(each.cmdline())]
            had, used = output.read_bytes(), addresses(nodes)
            assert len({each.ppid() for each in workers}) == 2
            workers[0].kill()
    assert (batch.returncode, output.read_bytes(), used) == (0, whole[1], {"127.0.0.1"})
    assert len(had) < len(whole[1]) / 2


def test_a_local_cluster_is_private_and_ends_with_the_run(whole, tmp_path):
    (source := tmp_path / "in.txt").write_text(", ".join(SETS[0]))
    used, started = set(), set()
    with psutil.Popen([TALEGRAPH, "batch", source, "-o", tmp_path / "out.jsonl", *OPTIONS, "--ray"]) as batch:
        while batch.poll() is None:
            with suppress(psutil.NoSuchProcess):
                used, started = used | addresses(batch), started | set(batch.children(recursive=True))
            time.sleep(0.5)
    assert (batch.returncode, used) == (0, {"127.0.0.1"})
    assert (tmp_path / "out.jsonl").read_bytes() == whole[1].splitlines(keepends=True)[0]
    assert all(each.status() == psutil.STATUS_ZOMBIE for each in psutil.wait_procs(started, timeout=10)[1])


def test_overwrite_discards_nothing_if_it_cannot_begin_and_carries_on_its_own_run(quick, tmp_path):
    (source := tmp_path / "in.txt").write_text("!\n?\n.\n")
    content = quick.batch(source, output := tmp_path / "out.csv").output.read_bytes()
    (tmp_path / "config.json").write_text("{}")
    with pytest.raises(InputError, match="not a causal"):
        Storyteller(model=tmp_path).batch(source, output, overwrite=True)
    assert output.read_bytes() == content
    output.write_bytes(content[:-5])
    assert [quick.batch(source, output, overwrite=True).new for _ in range(2)] == [1, 3]
    output.write_bytes(edited := content.replace(b'"1",', b'"1","'))
    with pytest.raises(InputError, match="changed at its row 1"):
        quick.batch(source, output)
    assert output.read_bytes() == edited
