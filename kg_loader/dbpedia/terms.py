"""The ids and names that IRIs and literals get."""

import hashlib
import re
import unicodedata
import urllib.parse
from typing import Any

import numpy as np
import polars as pl

from ..columns import mend
from ..model import LONGEST_NAME, NAMESPACES

ONTOLOGY = NAMESPACES["o:"]


def node_ids(iris: pl.Series) -> pl.Series:
    """Return "d:Paris" for a resource, "o:City" for a class, and "u:" with the IRI for anything else."""
    runs = iris.rle().struct.unnest()  # a dump is sorted by subject
    prefix: Any = pl
    length: Any = pl
    for key, namespace in NAMESPACES.items():
        inside = runs["value"].str.starts_with(namespace)
        prefix, length = prefix.when(inside).then(pl.lit(key)), length.when(inside).then(len(namespace))
    ids = runs.select(prefix + pl.col("value").str.slice(length)).to_series()
    return mend(ids, ids.str.contains("[^!-$&-~]"), _unescaped).gather(np.repeat(np.arange(len(runs)), runs["len"]))


def _unescaped(node: str) -> str:
    """Return one spelling for "%26" and "&". Escapes of control characters or of broken UTF-8 stay."""
    try:
        text = unicodedata.normalize("NFC", urllib.parse.unquote(node, errors="strict")).replace(" ", "_")
    except UnicodeDecodeError:
        text = node
    return re.sub(r"[\x00-\x1f]", lambda sign: urllib.parse.quote(sign[0]), text)


def local_name(iri: str) -> str:
    """Return the last part of an IRI: "birthPlace", or "seeAlso"."""
    return re.split("[#/]", iri.rstrip("#/"))[-1]


def titles(ids: pl.Expr) -> pl.Expr:
    """Return the entities' names as their IRIs give them, with any qualifier: "Heroes (album)"."""
    other = pl.when(~ids.str.starts_with("d:")).then(ids)
    title = pl.coalesce(other.str.extract("/resource/(.+)$"), other.str.extract("([^/#]+)[/#]*$"), ids.str.slice(2))
    return title.str.replace_all("_", " ", literal=True)


def literal_nodes(literals: pl.DataFrame) -> pl.DataFrame:
    """Return a node for each row's `object` and `kind`."""
    text, is_long = pl.col("object"), pl.col("object").str.len_chars() > LONGEST_NAME
    keys = literals.select(
        pl.col("kind").str.replace("^http://www.w3.org/2001/XMLSchema#", "") + "|" + text
    ).to_series()
    odd = keys.str.contains(r"[\x00-\x1f]") | (keys.str.len_chars() > LONGEST_NAME)
    return literals.select(
        id="l:" + mend(keys, odd, lambda key: hashlib.blake2b(key.encode(), digest_size=16).hexdigest()),
        name=text.str.head(LONGEST_NAME),
        label=pl.lit("Literal"),
        kind="kind",
        value=pl.when(is_long).then(text),
    )
