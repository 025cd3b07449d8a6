"""The model's rules, applied to millions of rows at once."""

from collections.abc import Callable

import polars as pl

from .model import normalise


def mend(texts: pl.Series, odd: pl.Series, rule: Callable[[str], str]) -> pl.Series:
    """Return the texts with a Python rule applied to the few that are marked odd."""
    places = odd.arg_true()
    if places.is_empty():
        return texts
    return texts.clone().scatter(places, [rule(text) for text in texts.gather(places).to_list()])


def concept_ids(terms: pl.Series) -> pl.Series:
    """Return the id of each term's concept."""
    spaced = terms.str.replace_all("_", " ", literal=True)
    return "c:" + mend(spaced, ~spaced.str.contains("^[!-~]+( [!-~]+)*$"), normalise).str.to_lowercase()


def concept_nodes(ids: pl.Series) -> pl.DataFrame:
    """Return the nodes of those concepts."""
    return pl.DataFrame({"id": ids}).with_columns(name=pl.col("id").str.slice(2), label=pl.lit("Concept"))


def row_numbers(edges: pl.LazyFrame, ids: pl.Series) -> pl.DataFrame:
    """Return the edges with each end as its row among the node ids."""
    seed = 0  # numbers join much faster than texts, and in less memory
    while (keys := ids.hash(seed)).n_unique() < len(ids):
        seed += 1
    hashed = edges.with_columns(pl.col("start", "end").hash(seed)).collect(engine="streaming")
    rows = keys.to_frame("key").with_row_index()
    for side in ("start", "end"):
        found = hashed.select(key=side).join(rows, on="key", how="left", maintain_order="left")
        hashed = hashed.with_columns(found["index"].alias(side))
    return hashed
