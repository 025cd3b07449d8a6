"""The options of the commands for curators."""

import argparse
from pathlib import Path
from typing import Any


def add_graph_commands(commands: Any) -> list[argparse.ArgumentParser]:
    """Add them, and return those that take --json."""
    paths = commands.add_parser("paths", help="show how two words connect")
    paths.add_argument("start", metavar="A")
    paths.add_argument("end", metavar="B")
    paths.add_argument("--limit", type=int, default=10, metavar="N", help="how many paths (default: %(default)s)")
    paths.add_argument("--html", type=Path, metavar="FILE", help="draw them in a page that needs no other file")

    export = commands.add_parser("export", help="write the curated graph as RDF or CSV")
    export.add_argument(
        "output", nargs="?", type=Path, metavar="FILE", help="ends in .ttl, .nt or .csv, and perhaps .gz or .bz2"
    )
    export.add_argument(
        "--source", action="append", default=[], type=str.lower, metavar="NAME", help="only this one; may be repeated"
    )
    _add_output(export)
    return [paths, export, *_add_curate(commands), *_add_neo4j(commands)]


def _add_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", dest="named_output", type=Path, metavar="FILE", help="the same as FILE")
    parser.add_argument("--overwrite", action="store_true", help="replace the file if it exists")


def _add_curate(commands: Any) -> list[argparse.ArgumentParser]:
    actions = commands.add_parser("curate", help="mend the graph").add_subparsers(
        dest="action", required=True, metavar="ACTION"
    )
    block = actions.add_parser("block", help="keep an edge out of plans")
    add = actions.add_parser("add", help="add an edge between two words")
    weight = actions.add_parser("weight", help="give an edge another weight")
    for each in (block, add, weight):
        for name in ("start", "relation", "end"):
            each.add_argument(name, metavar=name.upper())
        each.add_argument("--note", default="", metavar="TEXT", help="why")
    add.add_argument("weight", nargs="?", type=float, default=1.0, metavar="WEIGHT", help="default: 1")
    weight.add_argument("weight", type=float, metavar="WEIGHT", help="above 0, on the scale of the edge's source")

    listing = actions.add_parser("list", help="show the entries in force")
    listing.add_argument("--all", action="store_true", help="the whole log, with what was undone")
    undo = actions.add_parser("undo", help="take an entry back")
    undo.add_argument("entry", nargs="?", metavar="ID", help="default: the latest")
    export = actions.add_parser("export", help="write the log as JSON lines")
    export.add_argument("output", nargs="?", type=Path, metavar="FILE", help="default: stdout")
    _add_output(export)
    merge = actions.add_parser("import", help="take in other curators' logs")
    merge.add_argument("files", nargs="+", type=Path, metavar="FILE")
    return [block, add, weight, listing, undo, merge]


def _add_neo4j(commands: Any) -> list[argparse.ArgumentParser]:
    actions = commands.add_parser("neo4j", help="run a Neo4j server, and fill one").add_subparsers(
        dest="action", required=True, metavar="ACTION"
    )
    up = actions.add_parser("up", help="start a server on loopback; needs Java 17 or 21, and Maven")
    up.add_argument("--bolt-port", type=int, metavar="PORT", help="default: the last one, at first 7687")
    up.add_argument("--http-port", type=int, metavar="PORT", help="default: the last one, at first 7474")
    down = actions.add_parser("down", help="stop that server")
    sync = actions.add_parser("sync", help="fill the server of NEO4J_URI, or else that one")
    sync.add_argument("--edits", choices=["log", "discard"], help="what to do with edits in Cypher that stop a sync")
    guide = actions.add_parser("guide", help="serve Browser's guide for a server that is not ours")
    guide.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
    guide.add_argument("--port", type=int, default=7475, help="default: %(default)s")
    return [up, down, sync]
