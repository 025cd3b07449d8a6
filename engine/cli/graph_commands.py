"""What the commands for curators print."""

import sys
from argparse import Namespace
from pathlib import Path

from kg_loader.curation.entry import Entry
from kg_loader.drawing import draw
from kg_loader.durable import creating
from kg_loader.errors import InputError
from kg_loader.home import find_home

from ..data import table
from ..storyteller import Storyteller
from .output import show, with_link


def paths(arguments: Namespace) -> None:
    with Storyteller() as teller:
        found = teller.paths(arguments.start, arguments.end, limit=arguments.limit)
    if arguments.html:
        with creating(arguments.html, overwrite=arguments.html.suffix.lower() in {".html", ".htm"}) as draft:
            draft.write_text(draw(found), encoding="utf-8")
    show(arguments, found.to_dict(), with_link(str(found), found.link))
    if not found.paths:
        print(f"Note: no path of up to three edges joins {found.start!r} and {found.end!r}.", file=sys.stderr)


def export(arguments: Namespace) -> None:
    if (path := _output(arguments)) is None:
        raise InputError("no file was named: give one such as graph.ttl or graph.csv")
    with Storyteller() as teller:
        edges = teller.export(path, sources=arguments.source, overwrite=arguments.overwrite)
    show(arguments, {"output": str(path), "edges": edges}, f"Wrote {edges:,} edges to {path}")


def curate(arguments: Namespace) -> None:
    with Storyteller() as teller:
        curator = teller.curation
        match arguments.action:
            case "list":
                for entry in curator.entries(undone=arguments.all):
                    show(arguments, entry.record(), _line(entry))
            case "undo":
                entry = curator.undo(arguments.entry)
                show(arguments, entry.record(), f"Undid {_line(entry)}")
            case "export" if path := _output(arguments):
                curator.export(path, overwrite=arguments.overwrite)
            case "export":
                print(curator.text(), end="")
            case "import":
                added = len(curator.merge(*arguments.files))
                show(arguments, {"added": added}, f"Took in {added:,} new entries")
            case action:
                weight = [] if action == "block" else [arguments.weight]
                entry = getattr(curator, action)(
                    arguments.start, arguments.relation, arguments.end, *weight, note=arguments.note
                )
                show(arguments, entry.record(), _line(entry))
                told = {*table("relations")["readings"], *table("relations")["denials"]}
                if (
                    action == "add"
                    and entry.start.startswith("c:")
                    and entry.relation[0].isupper()
                    and entry.relation not in told
                ):
                    print(f"Note: plans do not tell {entry.relation}; `paths` and `export` show it.", file=sys.stderr)


def neo4j(arguments: Namespace) -> None:
    from kg_loader.server.guide import serve_guide
    from kg_loader.server.local import LocalServer

    server = LocalServer(find_home())
    match arguments.action:
        case "up":
            address, password = server.up(arguments.bolt_port, arguments.http_port), server.folder.password_file
            lines = [
                f"Browser   {address.browser}",
                f"Log in    as {address.username}, with the password in {password}",
                "Fill it   talegraph neo4j sync",
                f"Use it    export NEO4J_URI={address.uri}",
            ]
            values = {"uri": address.uri, "browser": address.browser, "username": address.username}
            show(arguments, values | {"password_file": str(password)}, "\n".join(lines))
        case "down":
            stopped = server.down()
            show(arguments, {"stopped": stopped}, "Stopped Neo4j" if stopped else "Neo4j was not running")
        case "sync":
            with Storyteller() as teller:
                report = teller.sync(edits=arguments.edits)
            show(arguments, report.to_dict(), str(report))
        case "guide":
            if not 0 <= arguments.port < 65536:
                raise InputError(f"there is no port {arguments.port}: give one up to 65535")
            serve_guide(arguments.host, arguments.port)


def _output(arguments: Namespace) -> Path | None:
    if arguments.output and arguments.named_output:
        raise InputError("two files were named: give one")
    path: Path | None = arguments.output or arguments.named_output
    return path


def _line(entry: Entry) -> str:
    return f"{entry.id[:8]}  {entry.time[:16].replace('T', ' ')}  {entry}" + (f"  # {entry.note}" if entry.note else "")
