"""The graph, as curated, in RDF or CSV."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl
from xopen import xopen

from .catalog import Source
from .curation.overlay import SOURCE, Overlay
from .durable import creating
from .errors import InputError
from .model import LABELS, End, Node, Step
from .rdf import edge_lines, node_lines
from .sheets import FORMULA
from .tables import EDGES, NODES, TAGS, scan_edges, scan_nodes

FORMATS, PACKINGS = (".csv", ".nt", ".ttl"), (".bz2", ".gz")
COLUMNS = ["start", "relation", "end", "weight", "source", *TAGS, "start_id", "end_id"]
BATCH = 200_000  # rows

_Tables = tuple[str, pl.LazyFrame, pl.LazyFrame]


def export_graph(sources: Sequence[Source], overlay: Overlay, only: Sequence[str], path: Path, overwrite: bool) -> int:
    """Write the sources named in `only`, or all of them, and return how many edges that was."""
    packing = path.suffix.lower() if path.suffix.lower() in PACKINGS else ""
    suffix = Path(path.name.lower().removesuffix(packing)).suffix
    if suffix not in FORMATS:
        raise InputError(f"{path.name} names no format: end it in {', '.join(FORMATS)}, with .gz or .bz2 if you like")
    tables = [(source.name, scan_nodes(source.folder), scan_edges(source.folder)) for source in sources]
    tables.append(_additions(overlay))
    if unknown := set(only) - {name for name, _, _ in tables}:
        raise InputError(
            f"there is no source {min(unknown)!r}: choose among {', '.join(name for name, _, _ in tables)}"
        )
    count = 0
    with (
        creating(path, overwrite) as draft,
        draft.open("wb") as raw,
        xopen(raw, "wb", format=packing[1:] or None, threads=0) as file,
    ):
        if suffix == ".csv":
            file.write(f"{','.join(COLUMNS)}\n".encode("utf-8-sig"))  # without the mark, Excel garbles accents
        for name, nodes, edges in (table for table in tables if not only or table[0] in only):
            if suffix == ".csv":
                names = nodes.select("id", name=pl.coalesce("value", "name")).collect().rechunk()
            else:
                file.writelines(map(node_lines, _batches(nodes)))
            for batch in _batches(edges):
                rows = _curated(batch, name, overlay)
                file.write(_csv_lines(rows, names) if suffix == ".csv" else edge_lines(rows, count))
                count += len(rows)
    return count


def _batches(table: pl.LazyFrame) -> Iterator[pl.DataFrame]:
    return (batch for batch in table.collect_batches(chunk_size=BATCH) if not batch.is_empty())


def _additions(overlay: Overlay) -> _Tables:
    steps = overlay.additions
    ends = {end for step in steps for end in (step.start, step.end)}
    nodes = [Node(end.id, end.name, LABELS.get(end.id[0], "Concept")) for end in ends]
    edges = [(step.start.id, step.relation, step.end.id, step.weight, *[None] * len(TAGS)) for step in steps]
    return (
        SOURCE,
        pl.LazyFrame(nodes, NODES, orient="row").unique("id").sort("id"),
        pl.LazyFrame(edges, EDGES, orient="row"),
    )


def _curated(edges: pl.DataFrame, source: str, overlay: Overlay) -> pl.DataFrame:
    """Return the edges under the overlay, which only those at a curated node need go through."""
    curated = pl.Series([key[0] for key in [*overlay.blocked, *overlay.weights]], dtype=pl.String).implode()
    places = edges.select(pl.col("start").is_in(curated) | pl.col("end").is_in(curated)).to_series().arg_true()
    mended = [
        overlay.apply([Step(End(start, ""), relation, End(end, ""), weight, 0, source)])
        for start, relation, end, weight, *_ in edges[places].rows()
    ]
    weights = (
        edges["weight"]
        .clone()
        .scatter(places, pl.Series([each[0].weight if each else None for each in mended], dtype=pl.Float64))
    )
    return edges.with_columns(weights, source=pl.lit(source)).drop_nulls("weight")


def _csv_lines(edges: pl.DataFrame, names: pl.DataFrame) -> bytes:
    """Return the edges by the names of their ends, with no cell that a spreadsheet would run."""
    start, end = (names["name"].gather(names["id"].search_sorted(edges[side])) for side in ("start", "end"))
    rows = edges.with_columns(start=start, end=end, start_id="start", end_id="end").select(COLUMNS)
    safe = rows.with_columns(pl.col(pl.String).str.replace(f"^({FORMULA})", "'$1"))
    return safe.write_csv(include_header=False).encode()
