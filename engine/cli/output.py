"""Results on stdout."""

import json
from argparse import Namespace
from typing import Any


def show(arguments: Namespace, values: dict[str, Any], text: str) -> None:
    """Print one line of JSON under --json, or else the text."""
    if arguments.json or text:
        print(json.dumps(values) if arguments.json else text, flush=True)


def with_link(text: str, link: str | None) -> str:
    """Return the text with the link into Browser below it."""
    return f"{text}\nIn Neo4j Browser: {link}" if link else text
