"""Princeton WordNet's database files, read through nltk."""

import tarfile
import tempfile
import tomllib
import warnings
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from importlib import resources
from pathlib import Path, PurePosixPath
from typing import Any

import nltk
from nltk.corpus.reader.wordnet import VERB_FRAME_STRINGS, WordNetCorpusReader, WordNetError
from tqdm import tqdm

from .errors import InputError
from .model import Edge, Node, concept
from .tables import Tables

LAYOUT = tomllib.loads(resources.files("kg_loader").joinpath("wordnet.toml").read_text(encoding="utf-8"))
REQUIRED = frozenset(f"{kind}.{pos}" for kind in ("data", "index") for pos in ("noun", "verb", "adj", "adv"))
COUNTS = "cntlist.rev"
FILES = REQUIRED | {COUNTS}


class _Reader(WordNetCorpusReader):  # type: ignore[misc]
    def map_wn(self, version: str = "wordnet") -> None:
        """Skip the mapping to nltk's own copy, which only other languages need."""


def read_wordnet(paths: Sequence[Path], tables: Tables) -> None:
    """Add the synsets of one WordNet folder or archive. A row is a synset."""
    if len(paths) != 1:
        raise InputError("WordNet is one folder or archive: give one path")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        _unpack(paths[0], folder)
        nltk.data.path.append(scratch)  # nltk reads only below its data path
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "The multilingual functions")
                warnings.filterwarnings("error", "No WordNet synset found")
                _read(_Reader(scratch, None), folder, tables)
        except (WordNetError, UserWarning, ValueError, LookupError, StopIteration, AssertionError) as error:
            raise InputError(f"{paths[0]} is a damaged WordNet ({str(error)[:80].strip()}): fetch it again") from error
        finally:
            nltk.data.path.remove(scratch)
    if not tables.tally.kept:
        raise InputError(f"{paths[0]} holds no synset: fetch WordNet again")


def _unpack(path: Path, folder: Path) -> None:
    """Lay the files out as nltk wants them."""
    for name in (COUNTS, "noun.exc", "verb.exc", "adj.exc", "adv.exc"):
        (folder / name).touch()
    classes = LAYOUT["classes"].split()
    (folder / "lexnames").write_text("".join(f"{number} {name} 0\n" for number, name in enumerate(classes)), "utf-8")
    found: set[str] = set()
    try:
        for name, content in _members(path):
            if name in found:
                raise InputError(f"{path} holds more than one WordNet: give the folder of one")
            found.add(name)
            (folder / name).write_bytes(content.replace(b"\r\n", b"\n"))  # pointers are byte offsets
    except (OSError, EOFError, tarfile.TarError, zipfile.BadZipFile, zlib.error) as error:
        reason = getattr(error, "strerror", None) or "not a whole tar or zip archive"
        raise InputError(f"{path} cannot be read ({reason}): give WordNet's folder or archive") from error
    if missing := sorted(REQUIRED - found):
        raise InputError(f"{path} has no {missing[0]}: give the folder or archive with WordNet's database files")


def _members(path: Path) -> Iterator[tuple[str, bytes]]:
    if path.is_dir():
        yield from ((file.name, file.read_bytes()) for file in path.rglob("*") if file.name in FILES)
    elif zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as zipped:
            names = {member: PurePosixPath(member).name for member in zipped.namelist()}
            yield from ((name, zipped.read(member)) for member, name in names.items() if name in FILES)
    else:
        with tarfile.open(path) as archive:
            for member in archive:
                if (name := PurePosixPath(member.name).name) in FILES and (file := archive.extractfile(member)):
                    yield name, file.read()


def _read(reader: Any, folder: Path, tables: Tables) -> None:
    # nltk searches this file anew for each sense, which takes minutes in all.
    counts = {key: int(count) for key, _, count in map(str.split, (folder / COUNTS).read_text("utf-8").splitlines())}
    for pos in "nvar":
        # Going by the index caches each synset, so that none is parsed twice, and gives the order of the senses.
        seen = set()
        for word in tqdm(list(reader.all_lemma_names(pos)), f"WordNet ({pos})", unit="word", delay=1):
            for rank, synset in enumerate(_senses(reader, word, pos), 1):
                if synset.name() not in seen:
                    seen.add(synset.name())
                    _add_synset(synset, pos, tables)
                for lemma in synset.lemmas():
                    if lemma.name().lower() == word:
                        # The count of tagged uses; the fraction orders senses that were tagged equally often.
                        _add_sense(lemma, pos, counts.get(lemma.key(), 0) + 1 / rank, tables)


def _senses(reader: Any, word: str, pos: str) -> list[Any]:
    # `synsets` would add those of the word's base form.
    return [reader.synset_from_pos_and_offset(pos, offset) for offset in reader._lemma_pos_offset_map[word][pos]]


def _add_synset(synset: Any, pos: str, tables: Tables) -> None:
    own = tables.add_node(Node(f"s:{synset.name()}", synset.name(), "Synset", synset.lexname()))
    for pointer, relation in LAYOUT["pointers"].items():
        for other in getattr(synset, pointer)():
            tables.add_edge(Edge(own, relation, f"s:{other.name()}", 1.0, pos, None, _pos(other)))
    tables.tally.kept += 1


def _add_sense(lemma: Any, pos: str, weight: float, tables: Tables) -> None:
    word, sense = tables.add_node(concept(lemma.name())), lemma.synset().name()
    tables.add_edge(Edge(word, "HasSense", f"s:{sense}", weight, pos, sense, pos))
    for other in lemma.derivationally_related_forms():
        end = tables.add_node(concept(other.name()))
        tables.add_edge(Edge(word, "DerivationOf", end, 1.0, pos, sense, _pos(other.synset()), other.synset().name()))
    for number in lemma.frame_ids():
        frame = Node(f"f:{number}", VERB_FRAME_STRINGS[number].replace("%s", "----s"), "Class")
        tables.add_edge(Edge(word, "HasFrame", tables.add_node(frame), 1.0, pos, sense))


def _pos(synset: Any) -> str:
    return str(synset.pos()).replace("s", "a")  # a satellite is an adjective
