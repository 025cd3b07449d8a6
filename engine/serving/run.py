"""Starts the server."""

import socket
import sys

import uvicorn

from kg_loader.errors import InputError

from ..storyteller import Storyteller
from .app import make_app
from .guard import is_loopback
from .worker import Worker

SHORTEST_TOKEN = 16


def serve(teller: Storyteller, host: str, port: int, token: str | None, queue: int) -> None:
    """Answer until the process is told to stop. Port 0 takes any free one."""
    if not token and not is_loopback(host):
        raise InputError(f"listening on {host!r} needs a token: set TALEGRAPH_TOKEN to a long random text")
    if token and not (len(token) >= SHORTEST_TOKEN and token.isascii() and token.isprintable() and " " not in token):
        raise InputError(f"the token is unfit: give {SHORTEST_TOKEN} or more ASCII characters, with no space")
    if queue < 1:
        raise InputError(f"the queue is {queue}: give 1 or more")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise InputError(f"cannot listen on {host} port {port} ({error}): give another --port") from error
    name = f"[{host}]" if ":" in host else host
    print(f"Talegraph is at http://{name}:{listener.getsockname()[1]}/ (Ctrl-C stops it)", file=sys.stderr, flush=True)
    worker = Worker(teller, queue)
    options = uvicorn.Config(make_app(worker, token), log_level="warning", ws="none", timeout_graceful_shutdown=5)
    try:
        uvicorn.Server(options).run([listener])
    finally:
        worker.stop()
