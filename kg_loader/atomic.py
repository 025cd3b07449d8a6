"""ATOMIC's if-then knowledge: the 2020 release as TSV or as its zip, and the 2019 release as CSV."""

import csv
import itertools
import json
import re
import tempfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from .errors import InputError
from .facts import relation_key
from .model import LONGEST_NAME, Edge, Node, concept, phrase_id
from .reading import read_lines
from .sheets import HEADER_WITHIN, SEPARATORS, Header, find_header, read_rows
from .tables import Tables

# These join words and are ConceptNet's, or like them. The others start at an event, unless their head has no person.
OF_CONCEPTS = "AtLocation CapableOf Causes Desires HasProperty HasSubevent MadeUpOf NotDesires ObjectUse xReason"
OF_EVENTS = "HinderedBy IsAfter IsBefore IsFilledBy oEffect oReact oWant xAttr xEffect xIntent xNeed xReact xWant"
RELATIONS = {relation_key(name): name for name in f"{OF_CONCEPTS} {OF_EVENTS}".split()}
CONCEPT_TAILS = frozenset([*OF_CONCEPTS.split(), "IsFilledBy"])
PERSON = re.compile(r"person ?[xyz]\b", re.IGNORECASE)
COLUMNS = ["head", "relation", "tail"]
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
                fault = "".join(f" ({each})" for each in tables.tally.faults[-1:])
                raise InputError(
                    f"{path.name} is not ATOMIC{fault}: give the 2020 release's zip or TSV, or the 2019 CSV"
                )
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
    return _rows_2019(path, whole, header) if header else _rows_2020(head, whole)


def _rows_2020(head: list[str], lines: Iterator[str]) -> Iterator[Claims]:
    """The release has no header and quotes nothing. A copy that a spreadsheet saved may do both."""
    separator = max(SEPARATORS, key=lambda sign: sum(_has_relation(_cells(line, sign)) for line in head))
    header = find_header(head, lambda names: set(COLUMNS) <= set(names)) or Header(0, COLUMNS, separator)
    for number, line in itertools.islice(enumerate(lines, 1), header.line, None):
        cells = _cells(line, header.separator)
        start, relation, tail = (dict(zip(header.names, cells, strict=False)).get(name, "") for name in COLUMNS)
        if (known := RELATIONS.get(relation_key(relation))) and not any(cells[len(header.names) :]):
            yield number, [(start, known, tail)]
        elif any(cells):
            yield number, "not three columns: a head, one of ATOMIC's relations and a tail"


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


def _cells(line: str, separator: str) -> list[str]:
    with suppress(csv.Error):
        return [
            cell.strip()
            for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True), [])
        ]
    return [cell.strip() for cell in line.split(separator)]  # some of the release's tails hold a lone quotation mark


def _has_relation(cells: list[str]) -> bool:
    return len(cells) > 1 and relation_key(cells[1]) in RELATIONS


def _is_answer(tail: str) -> bool:
    return tail.lower().strip(" .") not in {"none", "n/a"} and any(map(str.isalnum, tail))


def _is_name(text: str) -> bool:
    return len(text) <= LONGEST_NAME and any(map(str.isalnum, text)) and not re.search(r"[\x00-\x08\x0e-\x1b]", text)
