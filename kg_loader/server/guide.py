"""Browser's guide, style sheet and saved queries, made from the files of `cypher/browser/`."""

import functools
import tempfile
import zipfile
from html import escape
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib import resources
from pathlib import Path
from string import Template

FILES = resources.files("kg_loader.cypher").joinpath("browser")
SLIDE = """<slide class="row-fluid">
<div class="col-sm-3"><h3>{title}</h3><p>{text}</p></div>
<div class="col-sm-9"><figure><pre class="pre-scrollable code runnable">{query}</pre></figure></div>
</slide>"""


def saved_queries() -> dict[str, str]:
    """Return each query by its file's name. Its first line is its title, and the next comments say what it does."""
    names = sorted(file.name for file in FILES.iterdir() if file.name.endswith(".cypher"))
    return {name: FILES.joinpath(name).read_text(encoding="utf-8") for name in names}


def write_guide(folder: Path, url: str) -> None:
    """Write the files, to be served at that address."""
    folder.mkdir(parents=True, exist_ok=True)
    page = Template(FILES.joinpath("guide.html").read_text(encoding="utf-8"))
    slides = "\n".join(map(_slide, saved_queries().values()))
    (folder / "guide.html").write_text(page.substitute(slides=slides, favourites=f"{url}queries.zip"), encoding="utf-8")
    (folder / "style.grass").write_bytes(FILES.joinpath("style.grass").read_bytes())
    with zipfile.ZipFile(folder / "queries.zip", "w") as archive:
        for name, query in saved_queries().items():
            archive.writestr(f"Talegraph/{name}", query)


def _slide(query: str) -> str:
    title, *text = (line.removeprefix("// ") for line in query.splitlines() if line.startswith("//"))
    code = "\n".join(line for line in query.splitlines() if not line.startswith("//"))
    return SLIDE.format(title=escape(title), text=escape(" ".join(text)), query=escape(code))


class _Handler(SimpleHTTPRequestHandler):
    def end_headers(self) -> None:
        self.send_header("Access-Control-Allow-Origin", "*")  # Browser is on another port; the files hold no data
        self.send_header("Access-Control-Allow-Headers", "*")
        super().end_headers()

    def do_OPTIONS(self) -> None:
        self.send_response(204)
        self.end_headers()


def serve_guide(host: str, port: int) -> None:
    """Serve the files until interrupted, for a server that is not our own."""
    with (
        tempfile.TemporaryDirectory() as folder,
        ThreadingHTTPServer((host, port), functools.partial(_Handler, directory=folder)) as server,
    ):
        url = f"http://localhost:{server.server_port}/"
        write_guide(Path(folder), url)
        print(f"In Neo4j Browser, run:\n:style {url}style.grass\n:play {url}guide.html", flush=True)
        server.serve_forever()
