"""The files of our own server, and its process."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..durable import replacing

if TYPE_CHECKING:
    import psutil

BOLT_PORT, HTTP_PORT = 7687, 7474


class ServerFolder:
    """`neo4j/` in the home folder, which only its user can enter."""

    def __init__(self, home: Path) -> None:
        self.path = home / "neo4j"
        self.password_file = self.path / "password"
        self.database = self.path / "data" / "databases" / "neo4j"
        self.imported = self.path / "imported"  # a whole bulk import, waiting to take the database's place
        self.log = self.path / "logs" / "console.log"

    def password(self) -> str | None:
        """Return the password, once one has been made."""
        return self.password_file.read_text(encoding="utf-8").strip() if self.password_file.exists() else None

    def ports(self) -> tuple[int, int]:
        """Return the Bolt and HTTP ports of the last start."""
        record = self._record()
        return record.get("bolt", BOLT_PORT), record.get("http", HTTP_PORT)

    def remember(self, bolt: int, http: int) -> None:
        """Keep the ports for later commands."""
        with replacing(self.path / "ports.json") as draft:
            draft.write_text(json.dumps({"format": 1, "bolt": bolt, "http": http}), encoding="utf-8")

    def home_option(self) -> str:
        """Return the argument that tells this server's process from every other."""
        return f"--home-dir={self.path.resolve()}"

    def process(self) -> "psutil.Process | None":
        """Return the running server. A remembered process id could be another program's by now."""
        import psutil  # slow to import

        option = self.home_option()
        return next((each for each in psutil.process_iter(["cmdline"]) if option in (each.info["cmdline"] or ())), None)

    def is_ours(self, port: int) -> bool:
        """Return whether our server runs on that port, or was stopped there for a bulk import."""
        if not self._record() or port != self.ports()[0]:
            return False
        return (self.path / "restarting").exists() or self.process() is not None

    def _record(self) -> dict[str, Any]:
        path = self.path / "ports.json"
        return dict(json.loads(path.read_bytes())) if path.exists() else {}
