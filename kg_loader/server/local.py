"""Our own server, without Docker: on loopback, with usage reports off and a password of its own."""

import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import resources
from pathlib import Path
from string import Template

import filelock
import psutil

from ..durable import replacing
from ..errors import InputError, ServerError
from . import java
from .address import Address, own_address
from .folder import ServerFolder
from .guide import write_guide

HEAP, ADMIN_HEAP = "2g", "1g"
CACHE_SHARE, LARGEST_CACHE = 0.15, 4 << 30  # of the memory, for Neo4j's page cache
STARTING, STOPPING = 180, 180  # seconds


class LocalServer:
    """The server of one home folder."""

    def __init__(self, home: Path) -> None:
        self._home = home
        self.folder = ServerFolder(home)
        self._program = self.folder.path / "program"

    def up(self, bolt: int | None = None, http: int | None = None) -> Address:
        """Start it unless it runs, and wait until it answers. Ports that are not given are those of the last start."""
        before = self.folder.ports()
        ports = (before[0] if bolt is None else bolt, before[1] if http is None else http)
        if ports[0] == ports[1] or not all(0 < port < 65536 for port in ports):
            raise InputError(
                f"the ports {ports[0]} and {ports[1]} cannot be used: give two different ones from 1 to 65535"
            )
        with self._alone():
            if self.folder.process() is None:
                self._start(*ports)
            elif ports != before:
                raise InputError(
                    f"the server runs on ports {before[0]} and {before[1]}: run `talegraph neo4j down` first"
                )
            self._wait()
            (self.folder.path / "restarting").unlink(missing_ok=True)
        return own_address(self._home)

    def down(self) -> bool:
        """Stop it, and return whether it was running."""
        if (process := self.folder.process()) is None:
            return False
        with self._alone(), suppress(psutil.NoSuchProcess):
            process.terminate()
            deadline = time.monotonic() + STOPPING
            while (process.is_running() and process.status() != psutil.STATUS_ZOMBIE) or process.num_threads() > 1:
                if time.monotonic() > deadline:
                    raise ServerError(f"the server (process {process.pid}) has not stopped: see {self.folder.log}")
                time.sleep(0.05)
        return True

    def admin(self, home: Path, arguments: Sequence[str]) -> None:
        """Run neo4j-admin on a server's folder. The arguments go by a file, since they may hold the password."""
        (home / "conf").mkdir(parents=True, exist_ok=True)
        self._configure(home, *self.folder.ports())
        listed = home / "arguments"
        *runtime, main = java.command(self._program, ADMIN_HEAP, "org.neo4j.cli.AdminTool")
        listed.write_text("\n".join([main, *arguments]), encoding="utf-8")
        try:
            environment = {**os.environ, "NEO4J_HOME": str(home), "NEO4J_CONF": str(home / "conf")}
            done = subprocess.run(
                [*runtime, f"@{listed.name}"],
                cwd=home,
                env=environment,
                capture_output=True,
                text=True,
                errors="replace",
                check=False,
            )
        finally:
            listed.unlink()
        if done.returncode:
            causes = re.findall(r"(?:Exception|Error): (.+)", done.stderr) or done.stderr.splitlines() or ["killed"]
            reason = causes[-1][:300]
            raise ServerError(f"neo4j-admin failed ({reason}): check the free space in {self.folder.path}")

    @contextmanager
    def _alone(self) -> Iterator[None]:
        self.folder.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        with filelock.FileLock(self.folder.path / "server.lock"):
            yield

    def _start(self, bolt: int, http: int) -> None:
        folder = self.folder
        command = java.command(self._program, HEAP, "org.neo4j.server.CommunityEntryPoint")
        for option, port in (("--bolt-port", bolt), ("--http-port", http)):
            with socket.socket() as probe:
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name == "posix")
                try:
                    probe.bind(("127.0.0.1", port))
                except OSError as error:
                    raise ServerError(
                        f"port {port} cannot be used ({error.strerror}): choose another with {option}"
                    ) from error
        java.install(self._program)
        write_guide(self._program / "web" / "browser" / "talegraph", f"http://localhost:{http}/browser/talegraph/")
        folder.remember(bolt, http)
        if folder.password() is None:
            self._make_password()
        if folder.imported.exists() and not folder.database.exists():
            folder.imported.rename(folder.database)
        shutil.rmtree(folder.imported, ignore_errors=True)
        self._configure(folder.path, bolt, http)
        print("Starting Neo4j", file=sys.stderr)
        folder.log.parent.mkdir(exist_ok=True)
        with folder.log.open("wb") as log:
            subprocess.Popen(
                [*command, "--console-mode", folder.home_option(), f"--config-dir={folder.path / 'conf'}"],
                cwd=folder.path,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )

    def _make_password(self) -> None:
        if self.folder.database.with_name("system").exists():
            raise ServerError(f"{self.folder.password_file} is missing: write the server's password into it")
        password = secrets.token_hex(16)
        self.admin(self.folder.path, ["dbms", "set-initial-password", password])
        with replacing(self.folder.password_file) as draft:
            draft.touch(0o600)
            draft.write_text(f"{password}\n", encoding="utf-8")

    def _configure(self, home: Path, bolt: int, http: int) -> None:
        template = Template(resources.files("kg_loader.server").joinpath("neo4j.conf").read_text(encoding="utf-8"))
        cache = min(int(psutil.virtual_memory().total * CACHE_SHARE), LARGEST_CACHE)
        (home / "conf" / "neo4j.conf").write_text(
            template.substitute(bolt=bolt, http=http, cache=cache), encoding="utf-8"
        )

    def _wait(self) -> None:
        deadline = time.monotonic() + STARTING
        while time.monotonic() < deadline:
            time.sleep(0.2)
            if self.folder.process() is None:
                raise ServerError(f"the server stopped while starting: see {self.folder.log}")
            if b"Started." in self.folder.log.read_bytes():
                return
        raise ServerError(f"the server has not started in {STARTING} s: see {self.folder.log}")
