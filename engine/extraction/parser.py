"""spaCy's English pipeline, fetched on first use."""

import itertools
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from kg_loader.errors import DownloadError

MODEL = "en_core_web_sm"
VERSION = "3.8.0"


def load_parser(home: Path) -> Language:
    """Return the pipeline: the installed one, or a copy kept under `home`."""
    kept = home / "models" / f"{MODEL}-{VERSION}"
    if not kept.exists() and not spacy.util.is_package(MODEL):
        _fetch(kept)
    return spacy.load(kept if kept.exists() else MODEL, exclude=["ner", "senter"])


def _fetch(kept: Path) -> None:
    # The model is not on PyPI. conda-forge has it, and `spacy download` takes it from GitHub.
    print(f"Fetching spaCy's {MODEL} (15 MB)", file=sys.stderr)
    kept.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=kept.parent) as scratch:
        prefix = Path(scratch) / "prefix"
        if shutil.which("micromamba"):
            command = ["micromamba", "create", "--yes", "--quiet", "--no-deps", "--prefix", str(prefix)]
            command += ["--override-channels", "--channel", "conda-forge", f"spacy-model-{MODEL}={VERSION}"]
        else:
            command = [sys.executable, "-m", "spacy", "download", f"{MODEL}-{VERSION}", "--direct"]
            command += ["--no-deps", "--target", str(prefix)]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        found = next(prefix.rglob(kept.name), None)
        if result.returncode or found is None:
            raise DownloadError(f"spaCy's {MODEL} could not be fetched: check the network, or install it yourself")
        if not kept.exists():
            found.rename(kept)


def parse(parser: Language, stories: Iterable[Iterable[str]]) -> Iterator[list[Doc]]:
    """Yield each story as one parsed document a sentence."""
    numbered = ((sentence, number) for number, story in enumerate(stories) for sentence in story)
    for _, group in itertools.groupby(parser.pipe(numbered, as_tuples=True, batch_size=256), key=lambda pair: pair[1]):
        yield [doc for doc, _ in group]
