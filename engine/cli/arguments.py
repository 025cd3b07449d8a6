"""The commands and their options."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from kg_loader.errors import InputError

from ..realizing.models import DEFAULT
from ..request import DRAFTS, MAX_KEYWORDS
from ..training.settings import Settings
from .graph_arguments import add_graph_commands


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[:200]}: see `{self.prog} --help`")


def parse_arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    """Return the command line's values. Keywords may stand before, between and after the options."""
    parser = _Parser(prog="talegraph", description="Stories from keywords, with every fact traced to an edge.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    tell = commands.add_parser("tell", help="write a story from keywords")
    plan = commands.add_parser("plan", help="show the triples for some keywords, and their edges")
    load = commands.add_parser("load", help="add a source to the graph, or replace it")
    train = commands.add_parser("train", help="train an adapter on stories; run it again to resume")
    status = commands.add_parser("status", help="show the store, the sources, the model and the device")

    for each in (tell, plan):
        each.add_argument("keywords", nargs="*", metavar="KEYWORD", help=f"1 to {MAX_KEYWORDS}; put a phrase in quotes")
        each.add_argument(
            "--seed", type=int, metavar="S", help="the same seed gives the same result (default: a new one)"
        )
        each.add_argument(
            "--triple", action="append", default=[], metavar="S,V,O", help="a fact of your own; may be repeated"
        )
        each.add_argument("--allow-explicit", action="store_true", help="lift the block on slurs and sexual content")
    tell.add_argument("-n", type=int, default=1, help="how many stories, with seeds counting up")
    tell.add_argument("--explain", action="store_true", help="show each triple, its edges and its sentence")
    plan.add_argument("--explain", action="store_true", help="add a link that opens the edges in Neo4j Browser")
    tell.add_argument("--model", default=DEFAULT, help="%(default)s, or a folder that `train` made")
    tell.add_argument(
        "--drafts", type=int, default=DRAFTS, metavar="N", help="candidates for each sentence (default: %(default)s)"
    )

    load.add_argument("source", type=str.lower, metavar="SOURCE", help="conceptnet, wordnet, dbpedia, stories or edges")
    load.add_argument("--name", help="what to call the source that edges become")
    load.add_argument(
        "paths", nargs="*", type=Path, metavar="PATH", help="without one, the official file is downloaded"
    )
    load.add_argument(
        "--min-stories", type=int, default=1, metavar="N", help="keep the events that N stories tell (default: 1)"
    )

    train.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="CSV or JSONL files of stories")
    train.add_argument("-o", "--output", type=Path, metavar="FOLDER", help="default: adapters/own in the home folder")
    train.add_argument("--dev", type=Path, metavar="PATH", help="other stories, to report the perplexity on")
    train.add_argument("--limit", type=int, metavar="N", help="learn from N stories, titled ones first (default: all)")
    for name in ("base", "epochs", "batch_size", "learning_rate", "rank", "seed"):
        default = getattr(Settings, name)
        train.add_argument(
            f"--{name.replace('_', '-')}", type=type(default), default=default, help="default: %(default)s"
        )

    for each in (tell, train):
        each.add_argument(
            "--device", choices=["auto", "cpu", "cuda"], default="auto", help="default: CUDA if there is a GPU"
        )
    for printer in (tell, plan, load, train, status, *add_graph_commands(commands)):
        printer.add_argument("--json", action="store_true", help="print one JSON object a line")

    arguments, rest = parser.parse_known_args(argv)
    if rest and (not {"keywords", "paths"} & vars(arguments).keys() or any(word.startswith("-") for word in rest)):
        commands.choices[arguments.command].error(f"unrecognized arguments: {' '.join(rest)}")
    if "keywords" in arguments:
        arguments.keywords += rest
    elif rest:
        arguments.paths += map(Path, rest)
    return arguments
