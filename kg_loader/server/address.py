"""Which server to use, and how to log in."""

import os
import urllib.parse
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import InputError
from .folder import BOLT_PORT, HTTP_PORT, ServerFolder

SCHEMES = ("bolt", "bolt+s", "bolt+ssc", "neo4j", "neo4j+s", "neo4j+ssc")
LOOPBACK = ("localhost", "127.0.0.1")


@dataclass(frozen=True)
class Address:
    """`is_own` marks the server that `neo4j up` starts."""

    uri: str
    browser: str
    username: str = "neo4j"
    password: str | None = field(default=None, repr=False)
    database: str | None = None
    is_own: bool = False


def chosen_address(home: Path) -> Address | None:
    """Return the server that NEO4J_URI names. Our own needs no NEO4J_PASSWORD, and no other is sent its password."""
    if not (uri := os.environ.get("NEO4J_URI", "").strip()):
        return None
    try:
        parts = urllib.parse.urlsplit(uri)
        host, port = parts.hostname, parts.port or BOLT_PORT
    except ValueError:
        host = None
    if not host or parts.scheme not in SCHEMES or parts.username:
        raise InputError("NEO4J_URI is not a Bolt address: write it as bolt://localhost:7687, with no password in it")
    folder = ServerFolder(home)
    own = own_address(home) if host in LOOPBACK and folder.is_ours(port) else None
    page = f"{'https' if '+' in parts.scheme else 'http'}://{f'[{host}]' if ':' in host else host}"
    return Address(
        uri,
        os.environ.get("NEO4J_BROWSER_URL")
        or (own.browser if own else f"{page}:{7473 if '+' in parts.scheme else HTTP_PORT}/browser/"),
        os.environ.get("NEO4J_USERNAME") or "neo4j",
        os.environ.get("NEO4J_PASSWORD") or (own.password if own else None),
        os.environ.get("NEO4J_DATABASE") or None,
        own is not None,
    )


def own_address(home: Path) -> Address:
    """Return where our own server listens, or will."""
    folder = ServerFolder(home)
    bolt, http = folder.ports()
    return Address(
        f"bolt://localhost:{bolt}", f"http://localhost:{http}/browser/", password=folder.password(), is_own=True
    )
