"""Talegraph as users install it: in a new environment, outside the checkout."""

import http.server
import json
import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from .conftest import TALEGRAPH, run

ROOT = Path(__file__).parent.parent
UV = str(Path(sys.executable).parent / "uv")


def call(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A repository with the checkout's files as they are now, less those that git ignores."""
    folder = tmp_path_factory.mktemp("source")
    for name in call("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    for command in ("init", "add .", "-c user.name=test -c user.email=test@localhost commit -m all"):
        call("git", *command.split(), cwd=folder)
    return folder


@pytest.fixture
def network():
    """Variables that send every request to a server of ours, and the list of those that it got."""
    asked = []

    class Refusing(http.server.BaseHTTPRequestHandler):
        def log_message(self, *details):
            asked.append(self.requestline)

    with http.server.HTTPServer(("127.0.0.1", 0), Refusing) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        names = ["HF_ENDPOINT", "http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"]
        yield dict.fromkeys(names, f"http://127.0.0.1:{server.server_port}") | {"no_proxy": "", "NO_PROXY": ""}, asked
        server.shutdown()


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_a_new_environment_tells_and_continues_with_no_extra_and_no_network(teller, source, tmp_path, network, way):
    teller.continue_story("It began.", sentences=3)  # the first run, which downloads
    python, talegraph = (tmp_path / "env/bin" / name for name in ("python", "talegraph"))
    call(UV, "venv", "--python", sys.executable, tmp_path / "env")
    install = [UV, "pip", "install", "--python", python, "--constraint", source / "constraints.txt"]
    if way == "wheel":
        call(UV, "build", "--wheel", "--python", sys.executable, "--out-dir", tmp_path, source)
        call(*install, *tmp_path.glob("*.whl"))
    else:
        call(*install, "--requirements", source / "pyproject.toml")  # far faster than pip, which finds them met
        call(sys.executable, "-m", "pip", "--python", python, "install", f"git+{source.as_uri()}")
    options = {"cwd": tmp_path, "env": os.environ | network[0]}
    short = ["--sentences", 3, "--drafts", 1, "--json"]
    assert "kite" in json.loads(call(talegraph, "tell", "kite", *short, **options))["text"].lower()
    assert len(json.loads(call(talegraph, "continue", "The tide went out.", *short, **options))["sentences"]) == 3
    assert network[1] == []
    installed = {each["name"] for each in json.loads(call(UV, "pip", "list", "--python", python, "--format", "json"))}
    assert installed.isdisjoint({"peft", "fastapi", "ray"})
    assert "'.[serve]'" in subprocess.run([talegraph, "serve"], capture_output=True, text=True).stderr
    (package,) = tmp_path.glob("env/lib/*/site-packages/talegraph")
    assert {path.name for path in (package / "serving/page").glob("*.*")} == {
        path.name for path in (ROOT / "engine/serving/page").glob("*.*")
    }
    shutil.rmtree(tmp_path / "env")


@pytest.mark.parametrize(
    ("typed", "completed"), [("te", "tell"), ("tell --sent", "--sentences"), ("curate bl", "block")]
)
def test_bash_completes_commands_and_options(typed, completed):
    script = run("completion", "bash").stdout
    function = script.rpartition("-F ")[2].split()[0]
    words = f"COMP_WORDS=({Path(TALEGRAPH).name} {typed}); COMP_CWORD={len(typed.split())}"
    assert call("bash", "-c", f'{script}\n{words}; {function}; echo "${{COMPREPLY[@]}}"').split() == [completed]
