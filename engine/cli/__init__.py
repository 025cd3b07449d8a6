"""The `talegraph` command: results on stdout, progress and notes on stderr."""

import gc
import io
import os
import sys
from collections.abc import Sequence

from kg_loader.errors import InputError, TalegraphError

from .arguments import parse_arguments


def main(argv: Sequence[str] | None = None) -> int:
    """Return a command's exit status: 2 for bad input, 3 for a batch with bad rows, 1 for any other failure."""
    gc.set_threshold(50_000)  # importing the libraries makes many objects and little garbage
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a terminal without "é" must not lose the story
    try:
        arguments = parse_arguments(argv)
        from . import commands, graph_commands

        name = {"continue": "continue_story", "eval": "evaluate"}.get(arguments.command, arguments.command)
        status = (getattr(commands, name, None) or getattr(graph_commands, name))(arguments)
        sys.stdout.flush()
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (TalegraphError, OSError, MemoryError) as error:
        print(f"talegraph: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        print("talegraph: interrupted", file=sys.stderr)
        return 130
    return int(status or 0)
