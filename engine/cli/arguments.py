"""The commands and their options."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from kg_loader.errors import InputError

from ..data import table
from ..realizing.brief import SENTENCES
from ..realizing.models import DEFAULT, SHIPPED
from ..request import LENGTHS, MAX_KEYWORDS, MAX_SENTENCE, STRATEGIES
from ..training.settings import Settings
from .graph_arguments import add_graph_commands


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[:200]}: see `{self.prog} --help`")


def parse_arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    """Return the command line's values. Keywords may stand before, between and after the options."""
    parser = _Parser(prog="talegraph", description="Stories from keywords, with every fact traced to an edge.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    printers = [*_add_stories(commands), _add_load(commands), _add_train(commands), _add_eval(commands)]
    printers.append(_add_batch(commands))
    _add_serve(commands)
    completion = commands.add_parser("completion", help="print a script that makes a shell complete commands")
    completion.add_argument("shell", choices=["bash", "zsh", "tcsh"])
    completion.set_defaults(parser=parser)
    printers.append(commands.add_parser("status", help="show the store, the sources, the models and the device"))
    for printer in (*printers, *add_graph_commands(commands)):
        printer.add_argument("--json", action="store_true", help="print one JSON object a line")

    arguments, rest = parser.parse_known_args(argv)
    listed = next((name for name in ("keywords", "words", "paths") if name in arguments), None)
    if rest and (not listed or any(word.startswith("-") for word in rest)):
        commands.choices[arguments.command].error(f"unrecognized arguments: {' '.join(rest)}")
    if listed:
        getattr(arguments, listed).extend(map(Path if listed == "paths" else str, rest))
    return arguments


def _add_stories(commands: Any) -> list[argparse.ArgumentParser]:
    tell = commands.add_parser("tell", help="write a story from keywords")
    plan = commands.add_parser("plan", help="show the triples for some keywords, and their edges")
    go_on = commands.add_parser("continue", help="write a story from its first sentence")
    for each in (tell, plan):
        each.add_argument("keywords", nargs="*", metavar="KEYWORD", help=f"1 to {MAX_KEYWORDS}; put a phrase in quotes")
        each.add_argument(
            "--triple", action="append", default=[], metavar="S,V,O", help="a fact of your own; may be repeated"
        )
    go_on.add_argument("words", nargs="+", metavar="SENTENCE", help=f"up to {MAX_SENTENCE} characters, kept as typed")
    go_on.add_argument(
        "--strategy",
        type=str.lower,
        choices=STRATEGIES,
        default="story",
        help="one schema for the whole plot (the default), for each event, or for each two",
    )
    go_on.add_argument(
        "--event", action="append", default=[], metavar="[N=]TEXT", help="fix the next event, or that of sentence N"
    )
    for each in (tell, plan, go_on):
        each.add_argument(
            "--seed", type=int, metavar="S", help="the same seed gives the same result (default: a new one)"
        )
        _add_explicit(each)
    for each in (tell, go_on):
        each.add_argument("-n", type=int, default=1, help="how many stories, with seeds counting up")
        _add_models(each, plots=each is go_on)
    for each in (tell, plan):
        each.add_argument("--exact", action="store_true", help="add nothing to the given triples")
    tell.add_argument("--explain", action="store_true", help="show each triple, its edges and its sentence")
    plan.add_argument("--explain", action="store_true", help="add a link that opens the edges in Neo4j Browser")
    go_on.add_argument("--explain", action="store_true", help="show the event, the schema with its edges, and the plot")
    return [tell, plan, go_on]


def _add_batch(commands: Any) -> argparse.ArgumentParser:
    batch: argparse.ArgumentParser = commands.add_parser("batch", help="a story for each row; run it again to resume")
    batch.add_argument("input", metavar="INPUT", help="keyword sets a line, CSV, TSV or JSONL; - for stdin")
    batch.add_argument("-o", "--output", required=True, metavar="OUTPUT", help="a .jsonl, .csv or .parquet file")
    batch.add_argument("--seed", type=int, metavar="S", help="for the whole run (default: the output's, or a new one)")
    batch.add_argument(
        "--overwrite", action="store_true", help="replace the output, unless this command left it unfinished"
    )
    batch.add_argument(
        "--ray", nargs="?", const="local", metavar="ADDRESS", help="run on a Ray cluster (default: a local one)"
    )
    _add_models(batch, plots=True)
    _add_explicit(batch)
    return batch


def _add_serve(commands: Any) -> None:
    serve = commands.add_parser("serve", help="start the web page and the HTTP API")
    serve.add_argument("--host", default="127.0.0.1", help="any but loopback needs a token (default: %(default)s)")
    serve.add_argument("--port", type=int, default=8000, help="default: %(default)s")
    serve.add_argument("--token", help="better set TALEGRAPH_TOKEN, which other users of this computer cannot see")
    serve.add_argument("--queue", type=int, default=24, metavar="N", help="stories held at once (default: %(default)s)")
    _add_models(serve, plots=True)
    _add_explicit(serve)


def _add_load(commands: Any) -> argparse.ArgumentParser:
    load: argparse.ArgumentParser = commands.add_parser("load", help="add a source to the graph, or replace it")
    load.add_argument(
        "source", type=str.lower, metavar="SOURCE", help="conceptnet, wordnet, dbpedia, atomic, stories or edges"
    )
    load.add_argument("--name", help="what to call the source that edges become")
    load.add_argument(
        "paths", nargs="*", type=Path, metavar="PATH", help="without one, the official file is downloaded"
    )
    load.add_argument(
        "--min-stories", type=int, default=1, metavar="N", help="keep the events that N stories tell (default: 1)"
    )
    return load


def _add_train(commands: Any) -> argparse.ArgumentParser:
    train: argparse.ArgumentParser = commands.add_parser("train", help="train an adapter; run it again to resume")
    train.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="files of stories")
    train.add_argument("-o", "--output", type=Path, metavar="FOLDER", help="default: under adapters in the home folder")
    train.add_argument("--dev", type=Path, metavar="PATH", help="other stories, to report the perplexity on")
    train.add_argument("--limit", type=int, metavar="N", help="learn from N stories, titled ones first (default: all)")
    train.add_argument("--plotter", action="store_true", help="train the model that writes plots for `continue`")
    train.add_argument("--base", default="", help="a name or a folder (default: GPT-2 medium, or BART base)")
    for name in ("epochs", "batch_size", "learning_rate", "rank", "seed"):
        default = getattr(Settings, name)
        train.add_argument(
            f"--{name.replace('_', '-')}", type=type(default), default=default, help="default: %(default)s"
        )
    _add_device(train)
    return train


def _add_eval(commands: Any) -> argparse.ArgumentParser:
    measure: argparse.ArgumentParser = commands.add_parser("eval", help="score stories, ours or anyone's")
    measure.add_argument(
        "references", nargs="?", type=Path, metavar="STORIES", help="they are scored, and the rest against them"
    )
    measure.add_argument(
        "--system",
        action="extend",
        nargs="+",
        default=[],
        type=str.lower,
        metavar="NAME",
        help=f"write our own stories too: all, or some of {', '.join(table('systems'))}",
    )
    measure.add_argument(
        "--against",
        action="extend",
        nargs="+",
        default=[],
        type=Path,
        metavar="PATH",
        help="files or folders of other stories with the same first sentences",
    )
    measure.add_argument(
        "--sheet",
        nargs="*",
        type=Path,
        metavar="FILE",
        help="also write a blind sheet to rate, with these files in it too",
    )
    measure.add_argument(
        "--pair",
        action="append",
        nargs=2,
        default=[],
        dest="pairs",
        type=Path,
        metavar="FILE",
        help="ask in the sheet which of two files has the better stories",
    )
    measure.add_argument(
        "--ratings",
        action="extend",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="read the folder's sheet back, from one copy for each rater",
    )
    measure.add_argument("-o", "--output", type=Path, default="scores", metavar="FOLDER", help="default: %(default)s")
    measure.add_argument("--limit", type=int, metavar="N", help="score N stories, drawn at random (default: all)")
    measure.add_argument("--seed", type=int, default=0, metavar="S", help="for our stories (default: %(default)s)")
    measure.add_argument("--overwrite", action="store_true", help="write our stories anew")
    _add_models(measure, plots=True)
    _add_explicit(measure)
    return measure


def _add_models(parser: argparse.ArgumentParser, plots: bool) -> None:
    others = f"a Hugging Face name, or a folder (default: TALEGRAPH_MODEL, or {DEFAULT})"
    parser.add_argument("--model", help=f"{', '.join(SHIPPED)}, {others}")
    usual = ", ".join(f"{each.drafts} for {name}" for name, each in SHIPPED.items())
    parser.add_argument("--drafts", type=int, metavar="N", help=f"candidates for each sentence (default: {usual})")
    parser.add_argument(
        "--sentences",
        type=int,
        default=SENTENCES,
        metavar="N",
        help=f"{LENGTHS[0]} to {LENGTHS[-1]} (default: %(default)s)",
    )
    if plots:
        parser.add_argument("--plotter", metavar="FOLDER", help="a folder that `train --plotter` made")
        parser.add_argument("--comet", metavar="NAME", help="a COMET-ATOMIC 2020 checkpoint that adds to the schema")
    _add_device(parser)


def _add_device(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--device", choices=["auto", "cpu", "cuda"], default="auto", help="default: CUDA if there is a GPU"
    )


def _add_explicit(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--allow-explicit", action="store_true", help="lift the block on slurs and sexual content")
