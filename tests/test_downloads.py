import functools
import gzip
import hashlib
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from kg_loader import downloads
from talegraph import DownloadError, Storyteller

from .dumps import assertion

DUMP = gzip.compress(assertion("cat", "Desires", "nap").encode())


class Handler(SimpleHTTPRequestHandler):
    def copyfile(self, source, output):
        output.write(source.read()[: 10 if "short" in self.path else None])


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The file behind a loopback address that stands in for the official one."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    pin = downloads.Download(
        f"http://127.0.0.1:{server.server_port}/dump.csv.gz", len(DUMP), hashlib.sha256(DUMP).hexdigest()
    )
    monkeypatch.setattr(downloads, "official", lambda source: [pin])
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield tmp_path / "dump.csv.gz"
    server.shutdown()
    server.server_close()


def test_a_load_with_no_path_downloads_once(home, served):
    served.write_bytes(DUMP)
    assert Storyteller(home).load("conceptnet").source.edges == 1
    served.unlink()
    assert Storyteller(home).load("conceptnet").replaced.files == ["dump.csv.gz"]


@pytest.mark.parametrize(("content", "cause"), [(DUMP[:-5], "wrong checksum"), (None, "404")], ids=["altered", "gone"])
def test_a_bad_download_is_neither_kept_nor_loaded(home, served, content, cause):
    if content:
        served.write_bytes(content)
    with pytest.raises(DownloadError, match=cause):
        Storyteller(home).load("conceptnet")
    assert not [path for path in home.rglob("*.*") if path.suffix != ".lock"]


def test_a_download_with_no_checksum_is_refused_if_it_is_cut_short(home, served):
    folder = downloads.official("any")[0].url.rpartition("/")[0]
    for name in ("whole", "short"):
        served.with_name(name).write_bytes(DUMP)
    assert downloads.fetch(downloads.Download(f"{folder}/whole"), home).read_bytes() == DUMP
    with pytest.raises(DownloadError, match="cut short"):
        downloads.fetch(downloads.Download(f"{folder}/short"), home)
    assert not (home / "short").exists()


@pytest.mark.parametrize("source", ["conceptnet", "wordnet"])
def test_each_official_download_is_pinned(source):
    (pin,) = downloads.official(source)
    assert pin.url.startswith("https://")
    assert len(bytes.fromhex(pin.sha256)) == 32
