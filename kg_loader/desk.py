"""One home's graph: its sources, its curation log, and the store that serves them."""

import dataclasses
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .curation.entry import Entry
from .curation.log import Log
from .curation.overlay import Overlay
from .errors import InputError, ServerError
from .library import Library, LoadReport, Reader
from .model import Citation
from .server.address import Address, chosen_address, own_address
from .server.links import browser_link
from .store import Store
from .view import View

if TYPE_CHECKING:
    from .server.connection import Connection
    from .server.loads import Load
    from .server.sync import SyncReport


class Desk:
    """With NEO4J_URI set it reads from that server and keeps it current; if that fails, so does the call.

    The modules for servers are imported only then, since the driver is slow to import.
    """

    def __init__(self, library: Library) -> None:
        self.library, self.log = library, Log(library.home)
        self.address = chosen_address(library.home)
        self.notes: list[str] = []  # about the graph of the last `view`
        self._connection: Connection | None = None
        self._view: View | None = None
        self._versions: tuple[object, object] = (None, None)

    def view(self) -> View:
        """Return the graph as it is now: the same object until a load or a curator changes it."""
        loaded = [(source.name, source.digest) for source in self.library.sources()]
        state = self._server().run("state") if self.address else None
        store, log = (loaded, state), self.log.version()
        if self._view is None or store != self._versions[0]:
            self._close_view()
            opened = self._open_server(loaded) if self.address else self.library.open()
            log = self.log.version()
            self._view = View(opened, Overlay(self.log.entries()))
        elif log != self._versions[1]:
            self._view = View(self._view.store, Overlay(self.log.entries()))
        self._versions = store, log
        return self._view

    def load(self, name: str, reader: Reader, paths: Sequence[Path]) -> LoadReport:
        """Read a source in place of any earlier one of that name."""
        if not self.address:
            return self.library.load(name, reader, paths)
        self._server().run("state")  # fail before the long read
        report = self.library.load(name, reader, paths, index=False)
        try:
            return dataclasses.replace(report, synced=self.sync())
        except ServerError as error:
            raise ServerError(
                f"{name} is loaded, but the server lacks it until `talegraph neo4j sync` succeeds: {error}"
            ) from error

    def sync(self, edits: str | None = None) -> "SyncReport":
        """Bring the chosen server, or else our own, up to date."""
        from .server.bulk import bulk_fill, is_empty
        from .server.connection import Connection
        from .server.local import LocalServer
        from .server.sync import sync

        if edits not in (None, "log", "discard"):
            raise InputError(f"edits is {edits!r}: give 'log' or 'discard'")
        own, address = LocalServer(self.library.home), self._any_address()
        if address.is_own and not own.folder.is_ours(own.folder.ports()[0]):
            raise ServerError("there is no server to fill: run `talegraph neo4j up`, or set NEO4J_URI")
        with self.library.alone(), closing(Connection(address)) as connection:
            if address.is_own:
                own.up()  # a killed bulk import may have left it stopped
            bulk = address.is_own and is_empty(connection) and bulk_fill(own, connection, self.library.sources())
            return dataclasses.replace(sync(connection, self.library, self.log, edits), bulk=bulk)

    def entries(self) -> list[Entry]:
        """Return the whole log, with what curators have added on the server."""
        if self.address:
            from .server.exchange import take_entries

            take_entries(self._server(), self.log)
        return self.log.entries()

    def publish(self) -> None:
        """Send the server the entries that it lacks."""
        if self.address:
            from .server.exchange import exchange_entries

            try:
                exchange_entries(self._server(), self.log)
            except ServerError as error:
                raise ServerError(f"it is in the log, but not on the server until the next sync: {error}") from error

    def link(self, edges: Iterable[Citation]) -> str | None:
        """Return a link that opens the edges in the Browser of the chosen server, or else of our own."""
        return browser_link(self._any_address(), edges)

    def status(self) -> dict[str, Any]:
        """Return the store and the sources, as JSON values."""
        sources = [source.record() for source in self.library.sources()]
        if not self.address:
            return {"store": "embedded", "sources": sources}
        shown = ("source", "state", "nodes", "edges", "written", "files")
        loads = [{name: getattr(load, name) for name in shown} for load in self._loads()]
        return {"store": "neo4j", "uri": self.address.uri, "sources": sources, "loads": loads}

    def close(self) -> None:
        """Release the store. It is opened again when needed."""
        self._close_view()
        if self._connection:
            self._connection.close()
        self._connection = None

    def _any_address(self) -> Address:
        return self.address or own_address(self.library.home)

    def _server(self) -> "Connection":
        from .server.connection import Connection

        self._connection = self._connection or Connection(self._any_address())
        return self._connection

    def _loads(self) -> list["Load"]:
        from .server.loads import read_loads

        return read_loads(self._server())

    def _open_server(self, loaded: list[tuple[str, str]]) -> Store:
        from .server.store import Neo4jStore

        loads = self._loads()
        store = Neo4jStore(self._server(), loads)
        self.entries()
        live = {(load.source, load.digest) for load in loads if load.state == "live"}
        behind = ", ".join(name for name, digest in loaded if (name, digest) not in live)
        self.notes = [f"The server lacks this home's load of {behind}: run `talegraph neo4j sync`."] if behind else []
        return store

    def _close_view(self) -> None:
        if self._view:
            self._view.store.close()
        self._view = None
