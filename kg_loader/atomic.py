"""ATOMIC's if-then knowledge: the 2020 release as TSV or as its zip, and the 2019 release as CSV."""

import itertools
import json
import re
import tempfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from .errors import InputError
from .facts import relation_key
from .model import LONGEST_NAME, Edge, Node, concept, phrase_id
from .reading import read_lines
from .sheets import HEADER_WITHIN, Header, find_header, read_rows
from .tables import Tables

# These join words and are ConceptNet's, or like them. The others start at an event, unless their head has no person.
OF_CONCEPTS = "AtLocation CapableOf Causes Desires HasProperty HasSubevent MadeUpOf NotDesires ObjectUse xReason"
OF_EVENTS = "HinderedBy IsAfter IsBefore IsFilledBy oEffect oReact oWant xAttr xEffect xIntent xNeed xReact xWant"
RELATIONS = {relation_key(name): name for name in f"{OF_CONCEPTS} {OF_EVENTS}".split()}
CONCEPT_TAILS = frozenset([*OF_CONCEPTS.split(), "IsFilledBy"])
PERSON = re.compile(r"person ?[xyz]\b", re.IGNORECASE)
NO_ANSWER = "no tail, or the answer none"

Claim = tuple[str, str, str]  # head, relation, tail
Claims = tuple[int, list[Claim] | str]  # a line number with its claims, or with what is wrong there


def read_atomic(paths: Sequence[Path], tables: Tables) -> None:
    """Add an edge for each head, relation and tail. Its weight is how many times it was answered."""
    counts: Counter[Claim] = Counter()
    ids: dict[tuple[str, bool], str] = {}

    def node(text: str, is_word: bool) -> str:
        if (text, is_word) not in ids:
            name = " ".join(text.split()).rstrip(" .")
            is_concept = is_word and not PERSON.search(name)
            new = concept(name) if is_concept else Node(phrase_id(name), name, "Event")
            ids[text, is_word] = new.id
            names[new.id] = min(new, names.get(new.id, new))  # the same spelling in any order of rows
        return ids[text, is_word]

    names: dict[str, Node] = {}
    with ExitStack() as unpacked:
        for path in [file for given in paths for file in _files(given, unpacked)]:
            kept = tables.tally.kept
            for line, row in _rows(path):
                if isinstance(row, str):
                    tables.tally.reject(path, line, row)
                elif not (claims := [claim for claim in row if _is_answer(claim[2])]):
                    tables.tally.skip(NO_ANSWER, 1)
                elif not all(_is_name(head) and _is_name(tail) for head, _, tail in claims):
                    tables.tally.reject(path, line, f"a phrase with no letter, or of over {LONGEST_NAME} characters")
                else:
                    tables.tally.kept += 1
                    for head, relation, tail in claims:
                        counts[node(head, True), relation, node(tail, relation in CONCEPT_TAILS)] += 1
            if tables.tally.kept == kept:
                raise InputError(f"{path.name} is not ATOMIC: give the 2020 release's zip or TSV, or the 2019 CSV")
    for each in names.values():
        tables.add_node(each)
    for claim, count in counts.items():
        tables.add_edge(Edge(*claim, count))


def _files(path: Path, unpacked: ExitStack) -> list[Path]:
    """Return the file itself, or the TSV files of a folder or a zip."""
    if path.suffix.lower() == ".zip":
        folder = Path(unpacked.enter_context(tempfile.TemporaryDirectory()))
        try:
            with zipfile.ZipFile(path) as archive:
                archive.extractall(folder, [name for name in archive.namelist() if _is_table(Path(name))])
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise InputError(f"{path} is cut short or damaged ({error}): fetch it again") from error
    elif not (folder := path).is_dir():
        return [path]
    if not (files := sorted(file for file in folder.rglob("*") if _is_table(file) and file.is_file())):
        raise InputError(f"{path} holds no .tsv file: give ATOMIC 2020, or name the files")
    return files


def _is_table(path: Path) -> bool:
    return ".tsv" in path.name.lower() and not path.name.startswith(".")  # a Mac adds "._train.tsv"


def _rows(path: Path) -> Iterator[Claims]:
    lines = read_lines(path)
    head = list(itertools.islice(lines, HEADER_WITHIN))
    header = find_header(head, lambda names: "event" in names and len(RELATIONS.keys() & names) > 1)
    whole = itertools.chain(head, lines)
    return _rows_2019(path, whole, header) if header else _rows_2020(whole)


def _rows_2020(lines: Iterator[str]) -> Iterator[Claims]:
    for number, line in enumerate(lines, 1):
        # The release quotes nothing, and some tails hold a lone quotation mark.
        head, relation, tail, *more = (*map(_unquoted, line.rstrip().split("\t")), "", "")
        if (known := RELATIONS.get(relation_key(relation))) and not any(more):
            yield number, [(head, known, tail)]
        elif line.strip():
            yield number, "not a head, one of ATOMIC's relations and a tail, with tabs between them"


def _rows_2019(path: Path, lines: Iterator[str], header: Header) -> Iterator[Claims]:
    columns = [name for name in header.names if name in RELATIONS]
    for number, row in read_rows(path, lines, header):
        if isinstance(row, str):
            yield number, row
            continue
        try:
            lists = {RELATIONS[name]: json.loads(str(row.get(name) or "[]")) for name in columns}
        except ValueError:
            lists = {"": None}
        if all(isinstance(tails, list) for tails in lists.values()):
            yield number, [(str(row["event"]), name, str(tail)) for name, tails in lists.items() for tail in tails]
        else:
            yield number, "a cell that is not a JSON list"


def _unquoted(cell: str) -> str:
    text = cell.strip()
    return text[1:-1].replace('""', '"') if len(text) > 1 and text[0] == text[-1] == '"' else text


def _is_answer(tail: str) -> bool:
    return tail.lower().strip(" .") not in {"none", "n/a"} and any(map(str.isalnum, tail))


def _is_name(text: str) -> bool:
    return len(text) <= LONGEST_NAME and any(map(str.isalnum, text)) and not re.search(r"[\x00-\x08\x0e-\x1b]", text)
