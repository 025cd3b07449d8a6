"""Java, and Neo4j's jars. They are the makers' own, under GPL-3.0: fetched by Maven and run apart, never shipped."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from importlib import resources
from pathlib import Path

from ..errors import DownloadError, ServerError

VERSIONS = (17, 21)
COPY_JARS = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies"
OPENS = [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "java.io", "sun.nio.ch")]


def find_java() -> str:
    """Return the program of JAVA_HOME, or else the one on the PATH."""
    home = os.environ.get("JAVA_HOME")
    java = shutil.which("java", path=str(Path(home) / "bin") if home else None)
    cure = "install Java 17 or 21, and point JAVA_HOME at it"
    if java is None:
        raise ServerError(f"Java is missing{' from JAVA_HOME' if home else ''}: {cure}")
    found = re.search(
        r'version "(\d+)', subprocess.run([java, "-version"], capture_output=True, text=True, check=False).stderr
    )
    if not found or int(found[1]) not in VERSIONS:
        raise ServerError(
            f"{java} is {f'Java {found[1]}' if found else 'not working'}, and Neo4j 5.26 cannot run on it: {cure}"
        )
    return java


def install(folder: Path) -> None:
    """Fetch the jars into `folder` unless they are there, with Browser unpacked so that our guide can lie beside it."""
    pom = resources.files("kg_loader.server").joinpath("pom.xml").read_bytes()
    if (folder / "pom.xml").exists() and (folder / "pom.xml").read_bytes() == pom:
        return
    if (maven := shutil.which("mvn")) is None:
        raise ServerError("Maven is missing, and it fetches Neo4j: install it, so that `mvn` is on the PATH")
    print("Fetching Neo4j with Maven (140 MB)", file=sys.stderr)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix="fetching-") as scratch:
        draft = Path(scratch) / "program"
        draft.mkdir()
        (draft / "pom.xml").write_bytes(pom)
        options = ["--batch-mode", "--quiet", "--strict-checksums", "-DincludeScope=runtime", "-DoutputDirectory=lib"]
        done = subprocess.run([maven, *options, COPY_JARS], cwd=draft, capture_output=True, text=True, check=False)
        if done.returncode:
            reason = found[1] if (found := re.search(r"\[ERROR\] (.+)", done.stdout)) else done.stderr.strip()
            raise DownloadError(f"Maven could not fetch Neo4j ({reason[:300]}): check the network, and try again")
        (browser,) = draft.glob("lib/neo4j-browser-*.jar")
        with zipfile.ZipFile(browser) as archive:
            archive.extractall(draft / "web")
        browser.unlink()
        shutil.rmtree(folder, ignore_errors=True)
        draft.rename(folder)


def command(folder: Path, heap: str, main: str) -> list[str]:
    """Return the command line that runs one of Neo4j's classes."""
    classes = os.pathsep.join([str(folder / "web"), str(folder / "lib" / "*")])
    return [find_java(), f"-Xmx{heap}", "-XX:+UseParallelGC", "-Dfile.encoding=UTF-8", *OPENS, "-cp", classes, main]
