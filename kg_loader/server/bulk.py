"""The first fill of our own server, by neo4j-admin's import."""

import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from ..catalog import Source
from .connection import Connection
from .local import LocalServer
from .rows import Rows, new_load

# The files are CSV: the importer's Parquet reader needs jars that Neo4j's Maven artefacts do not bring.
IMPORT = """
database import full neo4j --verbose --id-type=actual --max-off-heap-memory=2g --bad-tolerance=0
--legacy-style-quoting=false --array-delimiter=U+001F
"""
TYPES = {"weight": "double", "strength": "double", "start_position": "double", "end_position": "double"}
TYPES |= dict.fromkeys(["serial", "load", "format", "nodes", "edges", "written"], "long")
TYPES |= dict.fromkeys(["files", "relations"], "string[]")


def is_empty(connection: Connection) -> bool:
    """Return whether replacing the database would lose nothing."""
    is_default = connection.run("identity")[0]["name"] == "neo4j"
    return is_default and connection.run("is_empty")[0]["empty"] and not connection.run("other_indexes")


def bulk_fill(server: LocalServer, connection: Connection, sources: Sequence[Source]) -> bool:
    """Import beside the running server, then restart it on the result. The loads are left for a sync to finish."""
    folder = server.folder
    for killed in folder.path.glob("importing-*"):
        shutil.rmtree(killed, ignore_errors=True)
    with tempfile.TemporaryDirectory(dir=folder.path, prefix="importing-") as name:
        scratch = Path(name)
        print(f"Importing {sum(source.edges for source in sources):,} edges", file=sys.stderr)
        server.admin(scratch, [*IMPORT.split(), *write_files(sources, scratch)])
        if not is_empty(connection):
            return False
        shutil.rmtree(folder.imported, ignore_errors=True)
        (scratch / folder.database.relative_to(folder.path)).rename(folder.imported)
        (folder.path / "restarting").touch()
        server.down()
        folder.database.rename(scratch / "empty")
        server.up()
    return True


def write_files(sources: Sequence[Source], folder: Path) -> list[str]:
    """Write the importer's files, and return the options that name them.

    Nodes are numbered here, in the order of their files, which spares the importer its slowest step.
    """
    options, records = [], []
    known = pl.DataFrame(schema={"id": pl.String, "number": pl.Int64})
    ordered = sorted(sources, key=lambda source: source.nodes)
    count, multiline = 0, False  # allowing for line breaks makes the importer read with one thread
    for index, source in enumerate(ordered):
        load = new_load(source, written=source.edges)
        rows = Rows(source, load)
        number, fresh = pl.col("number"), pl.col("fresh")
        nodes = rows.nodes.join(known, on="id", how="left", maintain_order="left").with_columns(fresh=number.is_null())
        nodes = nodes.with_columns(number.fill_null(fresh.cum_sum().cast(pl.Int64) + count - 1))
        ends = (nodes["number"].gather(rows.edges[side]).alias(f":{side.upper()}_ID") for side in ("start", "end"))
        edges = rows.edges.with_columns(ends).lazy().drop("start", "end")
        _write(edges, folder / f"edges{index}.csv")
        nodes = nodes.filter(fresh)
        count += len(nodes)
        known = pl.concat([known, nodes.select("id", "number")])
        _write(
            nodes.lazy().drop("fresh").with_columns(label="Talegraph\x1f" + pl.col("label")),
            folder / f"nodes{index}.csv",
        )
        options += [f"--nodes=nodes{index}.csv"] * bool(len(nodes)) + [f"--relationships=edges{index}.csv"]
        records.append(load.record())
        texts = [nodes["name"], nodes["value"], pl.Series(source.files, dtype=pl.String)]
        multiline = multiline or any(text.str.contains("[\r\n]").any() for text in texts)
    loads = (
        pl.LazyFrame(records)
        .drop("fingerprints")
        .with_columns(number=pl.int_range(pl.len()) + count, label=pl.lit("TalegraphLoad"))
    )
    _write(loads, folder / "loads.csv")
    return [*options, "--nodes=loads.csv", f"--multiline-fields={str(multiline).lower()}"]


def _write(table: pl.LazyFrame, path: Path) -> None:
    typed = {name: f"{name}:{kind}" for name, kind in TYPES.items()} | {
        "number": ":ID",
        "label": ":LABEL",
        "relation": ":TYPE",
    }
    table.with_columns(pl.col(pl.List(pl.String)).list.join("\x1f")).rename(typed, strict=False).sink_csv(path)
