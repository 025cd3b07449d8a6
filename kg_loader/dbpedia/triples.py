"""N-Triples and Turtle files as tables of triples."""

import io
import itertools
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl
import pyoxigraph

from ..errors import InputError
from ..reading import read_blocks
from ..tally import Tally

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

# `kind` is a literal's datatype or "@" and its language, and null where the object is a node.
TRIPLES = pl.Schema(dict.fromkeys(["subject", "predicate", "object", "kind"], pl.String()))
STRING = "http://www.w3.org/2001/XMLSchema#string"
BASE = "urn:talegraph:relative/"
N_TRIPLES = pyoxigraph.RdfFormat.N_TRIPLES
BATCH = 100_000
LONGEST_IRI = 1000
FAULT = "not a valid triple"

# Nearly every line of a dump has one of two plain shapes. The real parser gets the rest.
_IRI = r'https?://[^\x00-\x20<>"{}|^`\\\uFFFD]+'
_LINK = rf"^<{_IRI}> <{_IRI}> <{_IRI}> \.$"
_LITERAL = rf'^<({_IRI})> <({_IRI})> "([^"\\\r\uFFFD]*)"(?:(@[a-z]+)|\^\^<({_IRI})>)? ?\.$'
_DIRECTIVE = re.compile(rb"^\s*(@prefix|@base|prefix\s+\S*:\s*<|base\s*<)", re.IGNORECASE | re.MULTILINE)


def read_triples(path: Path, tally: Tally) -> Iterator[pl.DataFrame]:
    """Yield the triples, and count the broken ones. A blank node is "_:" and a name that no other file's has."""
    blocks = read_blocks(path)
    if (head := next(blocks, None)) is None:
        raise InputError(f"{path} is empty: fetch it again")
    parser, faults = _Parser(path, tally), tally.skipped[FAULT]
    found = False
    whole = itertools.chain([head], blocks)
    for triples in parser.turtle(whole) if _is_turtle(head) else parser.lines(whole):
        found = found or not triples.is_empty()
        if not found and tally.skipped[FAULT] > faults:
            raise InputError(f"{path} is not N-Triples or Turtle: give a DBpedia dump, plain or compressed")
        yield triples


def _is_turtle(head: bytes) -> bool:
    """Return whether the file needs more than its lines. DBpedia's .ttl files do not."""
    sample = head[:100_000] + head[100_000:].partition(b"\n")[0]
    lines, turtle = (_triples_before_a_fault(sample, syntax) for syntax in ("nt", "ttl"))
    return turtle > lines or _DIRECTIVE.search(sample) is not None


def _triples_before_a_fault(sample: bytes, syntax: str) -> int:
    count = 0
    try:
        for _ in pyoxigraph.parse(sample, pyoxigraph.RdfFormat.from_extension(syntax), base_iri=BASE):
            count += 1
    except SyntaxError:
        pass
    return count


def _lines(block: bytes) -> pl.DataFrame:
    """Return a row for each line. One with broken bytes, as official dumps have, or with a NUL, fits no plain shape."""
    options: dict[str, Any] = {"truncate_ragged_lines": True, "extra_columns": "ignore", "encoding": "utf8-lossy"}
    schema = {"text": pl.String}
    return pl.read_csv(block, has_header=False, separator="\0", quote_char=None, schema=schema, **options).fill_null("")


class _Stream(io.RawIOBase):
    """Blocks as a file."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks, self._block = blocks, io.BytesIO()

    def readinto(self, buffer: "WriteableBuffer") -> int:
        if not (count := self._block.readinto(buffer)):
            self._block = io.BytesIO(next(self._blocks, b""))
        return count or self._block.readinto(buffer)


class _Parser:
    def __init__(self, path: Path, tally: Tally) -> None:
        self._path, self._tally = path, tally
        self._blanks: dict[str, str] = {}
        self._prefix = f"_:{tally.read}-"

    def lines(self, blocks: Iterable[bytes]) -> Iterator[pl.DataFrame]:
        first, text = 1, pl.col("text")
        short = text.str.len_bytes() <= LONGEST_IRI
        for block in blocks:
            lines = _lines(block).with_row_index("line")
            plain = lines.select(text.str.contains(_LINK) & short).to_series()
            parts = lines.filter(plain)["text"].str.splitn("> <", 3).struct.rename_fields(TRIPLES.names()[:3])
            links = parts.struct.unnest().with_columns(
                pl.col("subject").str.strip_prefix("<"), pl.col("object").str.strip_suffix("> .")
            )
            rest = lines.filter(~plain).with_columns(
                pl.when(short).then(text).str.extract_groups(_LITERAL).struct.unnest()
            )
            kind = pl.coalesce("4", "5", pl.lit(STRING))
            literals = rest.drop_nulls("1").select(subject="1", predicate="2", object="3", kind=kind)
            odd = rest.filter(pl.col("1").is_null())["line"].to_list()
            raw = block.split(b"\n") if odd else []
            parsed = [row for line in odd for row in self._rows(pyoxigraph.parse(raw[line], N_TRIPLES), first + line)]
            first += len(lines)
            yield pl.concat([pl.DataFrame(parsed, TRIPLES, orient="row"), links, literals], how="diagonal")

    def turtle(self, blocks: Iterator[bytes]) -> Iterator[pl.DataFrame]:
        stream: Any = _Stream(blocks)
        rows = self._rows(pyoxigraph.parse(stream, pyoxigraph.RdfFormat.TURTLE, base_iri=BASE))
        while True:
            batch = list(itertools.islice(rows, BATCH))
            yield pl.DataFrame(batch, TRIPLES, orient="row")
            if len(batch) < BATCH:
                return

    def _rows(self, quads: Iterator[pyoxigraph.Quad], line: int | None = None) -> Iterator[tuple[str | None, ...]]:
        """Yield what the parser finds. After a fault it goes on from the next statement."""
        faulty = None
        while True:
            try:
                quad = next(quads)
                row = (self._node(quad.subject), self._node(quad.predicate), *self._object(quad.object))
            except StopIteration:
                return
            except SyntaxError as error:
                if (at := line or error.lineno or 0) != faulty:
                    self._tally.reject(self._path, faulty := at, FAULT)
            else:
                yield row

    def _object(self, term: Any) -> tuple[str, str | None]:
        if isinstance(term, pyoxigraph.Literal):
            return term.value, f"@{term.language}" if term.language else self._node(term.datatype)
        return self._node(term), None

    def _node(self, term: Any) -> str:
        if isinstance(term, pyoxigraph.BlankNode):  # the parser names those of `[]` at random
            return self._blanks.setdefault(term.value, f"{self._prefix}{len(self._blanks)}")
        if not isinstance(term, pyoxigraph.NamedNode) or len(term.value) > LONGEST_IRI:
            raise SyntaxError
        return term.value
