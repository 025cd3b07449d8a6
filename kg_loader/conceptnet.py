"""ConceptNet's edges between English terms, from its assertions dump or from conceptnet-lite's SQLite file."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import polars as pl

from .columns import concept_ids, concept_nodes
from .errors import InputError
from .reading import not_text, read_blocks
from .tables import Tables

ENGLISH, LINK = "/c/en/", "/r/ExternalURL"
LINKS, FOREIGN = "link to another site", "another language"
COLUMNS = pl.Schema(dict.fromkeys(["name", "relation", "start", "end", "details"], pl.String()))
LONGEST_URI = 1000
SQLITE = b"SQLite format 3\0"
# CROSS JOIN fixes the order, so that SQLite goes from the English labels and never reads the other edges.
LITE_EDGES = """
SELECT edge.id, relation.name, one.text || '/' || first.sense_label, other.text || '/' || second.sense_label, edge.etc
FROM language CROSS JOIN label one ON one.language_id = language.id
CROSS JOIN concept first ON first.label_id = one.id
CROSS JOIN edge ON edge.start_id = first.id
CROSS JOIN concept second ON second.id = edge.end_id
CROSS JOIN label other ON other.id = second.label_id AND other.language_id = language.id
CROSS JOIN relation ON relation.id = edge.relation_id
WHERE language.name = 'en'
"""
LITE_COUNTS = """
SELECT (SELECT count(*) FROM edge),
       (SELECT count(*) FROM edge WHERE relation_id = (SELECT id FROM relation WHERE name = 'external_url'))
"""


def read_conceptnet(paths: Sequence[Path], tables: Tables) -> None:
    """Add the English edges of the files."""
    for path in paths:
        (_read_lite if _is_sqlite(path) else _read_dump)(path, tables)
    if not tables.tally.kept:
        raise InputError(f"{paths[0]} has no edge between two English terms: give the whole assertions dump")


def _is_sqlite(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(SQLITE)) == SQLITE


def _read_dump(path: Path, tables: Tables) -> None:
    tally, first = tables.tally, 1
    relation, start, end = pl.col("relation"), pl.col("start"), pl.col("end")
    flags = {
        "whole": relation.str.starts_with("/r/") & pl.col("details").is_not_null(),
        "link": relation == LINK,
        "concepts": start.str.starts_with("/c/") & end.str.starts_with("/c/"),
        "english": start.str.starts_with(ENGLISH) & end.str.starts_with(ENGLISH),
    }
    whole, link, concepts, english = map(pl.col, flags)
    for block in read_blocks(path):
        rows = _cells(block, path).with_row_index("line", first)
        rows = rows.with_columns(**{name: flag.fill_null(False) for name, flag in flags.items()})
        if first == 1 and not rows["whole"].any():
            break
        first += len(rows)
        links, foreign = rows.select(a=(whole & link).sum(), b=(whole & ~link & concepts & ~english).sum()).row(0)
        tally.skip(LINKS, links)
        tally.skip(FOREIGN, foreign)
        written = pl.concat_str(COLUMNS.names(), ignore_nulls=True).str.strip_chars() != ""
        for line, is_whole in rows.filter(~whole | ~(link | concepts)).filter(written).select("line", whole).rows():
            fault = "an end is not a concept URI" if is_whole else "not five tab-separated columns of an assertion"
            tally.reject(path, line, fault)
        rows = rows.filter(whole & ~link & english)
        terms = pl.col("start", "end").str.slice(len(ENGLISH))
        _add(rows.select("line", relation.str.slice(3).str.strip_chars_end("/"), terms, "details"), path, tables)
    if first == 1:
        raise InputError(f"{path} is not a ConceptNet dump: give the assertions file, or conceptnet-lite's database")


def _cells(block: bytes, path: Path) -> pl.DataFrame:
    """Return one row for each line, even an empty one."""
    try:
        return pl.read_csv(
            block,
            has_header=False,
            separator="\t",
            quote_char=None,
            schema=COLUMNS,
            truncate_ragged_lines=True,
            missing_columns="insert",
            extra_columns="ignore",
        )
    except pl.exceptions.ComputeError as error:
        raise not_text(path) from error


def _read_lite(path: Path, tables: Tables) -> None:
    before = tables.tally.read
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as database:
            edges, links = database.execute(LITE_COUNTS).fetchone()
            names = {name: _camel_case(name) for (name,) in database.execute("SELECT name FROM relation")}
            cursor = database.execute(LITE_EDGES)
            while batch := cursor.fetchmany(100_000):
                rows = pl.DataFrame(batch, ["line", "relation", "start", "end", "details"], orient="row")
                _add(rows.with_columns(pl.col("relation").replace_strict(names)), path, tables)
    except sqlite3.Error as error:
        raise InputError(f"{path} is not a whole conceptnet-lite database ({error}): give conceptnet.db") from error
    tables.tally.skip(LINKS, links)
    tables.tally.skip(FOREIGN, edges - (tables.tally.read - before))


def _camel_case(name: str) -> str:
    """Return "IsA" for "is_a", and "dbpedia/knownFor" for "dbpedia/known_for"."""
    first, *rest = name.split("_")
    return (first if "/" in first else first.title()) + "".join(map(str.title, rest))


def _add(rows: pl.DataFrame, path: Path, tables: Tables) -> None:
    """Add rows whose ends are such as "cat/n/wn/animal": term, part of speech and sense."""
    if rows.is_empty():
        return
    weight = pl.col("details").str.extract(r'"weight"\s*:\s*([^,}\s]+)\s*[,}]').cast(pl.Float64, strict=False)
    rows = rows.with_columns(weight=weight, length=pl.concat_str("relation", "start", "end").str.len_bytes())
    for side in ("start", "end"):
        term, pos, sense = rows[side].str.strip_chars(" /").str.splitn("/", 3).struct.unnest()
        rows = rows.with_columns(**{side: concept_ids(term), f"{side}_pos": pos, f"{side}_sense": sense})
    fault = (
        pl.when(~pl.col("weight").is_finite().fill_null(False))
        .then(pl.lit("no weight in the JSON column"))
        .when(
            (pl.col("start") == "c:")
            | (pl.col("end") == "c:")
            | (pl.col("relation") == "")
            | (pl.col("length") > LONGEST_URI)
        )
        .then(pl.lit("an end is not a concept URI"))
    )
    rows = rows.with_columns(fault=fault)
    for line, reason in rows.select("line", "fault").drop_nulls().rows():
        tables.tally.reject(path, line, reason)
    edges = rows.filter(pl.col("fault").is_null()).drop("line", "details", "length", "fault")
    tables.tally.kept += len(edges)
    tables.add_edges(edges)
    tables.add_nodes(concept_nodes(pl.concat([edges["start"], edges["end"]]).unique()))
