"""Triples to nodes and edges. Entities join concepts through their names and their classes."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl
from rdflib import RDF, RDFS

from ..columns import concept_ids, concept_nodes
from ..errors import InputError
from ..model import INFOBOX_PART, LONGEST_NAME, NAMESPACES
from ..reading import one_ahead
from ..tables import Tables
from .ontology import Ontology
from .terms import ONTOLOGY, literal_nodes, local_name, node_ids, titles
from .triples import read_triples

EXAMPLES = 10  # of a class. They bound the hop from "city" to its instances
ENGLISH = "http://dbpedia.org/"
SITE = r"^https?://([a-z-]+\.)?dbpedia\.org/"
QUALIFIER = r" \([^()]*\)$"


def read_dbpedia(paths: Sequence[Path], tables: Tables) -> None:
    """Add the files' facts, types, literals, labels and ontology, in any order."""
    reading = _Reading(tables)
    for path in paths:
        for triples in one_ahead(read_triples(path, tables.tally)):
            reading.add(triples)
    if not reading.finish():
        raise InputError(f"{paths[0]} holds no fact to keep ({str(tables.tally).splitlines()[0]}): give a DBpedia dump")


class _Reading:
    def __init__(self, tables: Tables) -> None:
        self._tables, self._ontology = tables, Ontology()
        self._mentions = [pl.DataFrame(schema={"id": pl.String, "mentions": pl.UInt32})]
        self._types = [pl.DataFrame(schema={"start": pl.String, "end": pl.String})]
        self._labels = [pl.DataFrame(schema={"id": pl.String, "text": pl.String})]

    def add(self, triples: pl.DataFrame) -> None:
        kind = pl.col("kind")
        # Nearly every triple is a fact that needs no second look.
        is_plain = pl.col("subject").str.starts_with(NAMESPACES["d:"]) & pl.col("object").str.starts_with(ENGLISH)
        others, plain = _split(triples, is_plain & kind.is_null())
        triples = pl.concat([plain, self._wanted(others)])
        self._tables.tally.kept += len(triples)
        relations = {iri: local_name(iri) for iri in triples["predicate"].unique()} | {str(RDF.type): "InstanceOf"}
        triples = triples.with_columns(
            start=node_ids(triples["subject"]),
            relation=pl.col("predicate").replace_strict(relations, return_dtype=pl.String),
        )
        self._mentions.append(triples.select(id=pl.col("start").unique(), mentions=pl.lit(0, pl.UInt32)))
        facts, literals = _split(triples, kind.is_not_null())
        facts = facts.select("start", "relation", end=node_ids(facts["object"]), weight=1.0)
        self._tables.add_edges(facts)
        self._mentions.append(facts.group_by(id="end").len("mentions"))
        self._types.append(facts.filter(relation="InstanceOf").select("start", "end"))
        self._add_literals(literals)

    def _wanted(self, triples: pl.DataFrame) -> pl.DataFrame:
        """Return the triples less the ontology's, which it takes in, and those that are skipped."""
        tally, subject, kind = self._tables.tally, pl.col("subject"), pl.col("kind")
        triples, schema = _split(triples, subject.str.contains(f"^{ENGLISH}(ontology|datatype)/"))
        used = self._ontology.read(schema.filter(subject.str.starts_with(ONTOLOGY)))
        tally.kept += used
        tally.skip("another detail of the ontology", len(schema) - used)
        triples, foreign = _split(triples, kind.str.starts_with("@") & ~kind.str.contains("^@en(-|$)"))
        tally.skip("another language", len(foreign))
        leaves = subject.str.contains(SITE) & ~pl.col("object").str.contains(SITE)
        triples, links = _split(triples, kind.is_null() & leaves)
        tally.skip("link to another site", len(links))
        return triples

    def _add_literals(self, literals: pl.DataFrame) -> None:
        is_label = (pl.col("predicate") == str(RDFS.label)) & (pl.col("object").str.len_chars() <= LONGEST_NAME)
        literals, labels = _split(literals, is_label & pl.col("object").str.contains(r"[^\s_]"))
        self._labels.append(labels.select(id="start", text="object"))
        if not literals.is_empty():
            nodes = literal_nodes(literals)
            self._tables.add_nodes(nodes.unique("id"))
            self._tables.add_edges(literals.select("start", "relation", end=nodes["id"], weight=1.0))

    def finish(self) -> bool:
        """Add the nodes, the names and the examples, and return whether there was anything to add."""
        nodes = pl.concat(self._mentions).group_by("id").sum()
        self._mentions = []
        entities, classes = _split(nodes, pl.col("id").str.starts_with("o:"))
        classified = self._ontology.add_classes(classes["id"], self._tables)
        labels = pl.concat(self._labels).unique()
        entities = entities.with_columns(title=titles(pl.col("id")))
        shown = entities.join(labels.group_by("id").min(), on="id", how="left")
        self._tables.add_nodes(shown.select("id", name=_bare(pl.coalesce("text", "title")), label=pl.lit("Entity")))
        titled = entities.filter(~pl.col("id").str.contains(f"^u:_:|{INFOBOX_PART}"))
        self._add_names(titled.select("id", "mentions", text="title"))
        self._add_names(labels.join(entities, on="id").select("id", "mentions", "text"))
        self._add_examples(entities)
        return classified or not nodes.is_empty()

    def _add_names(self, names: pl.DataFrame) -> None:
        """Join entities to the concepts of their names. The more facts mention one, the heavier its edge."""
        ends = concept_ids(names.select(_bare(pl.col("text"))).to_series())
        edges = names.select(start="id", relation=pl.lit("HasName"), end=ends, weight=pl.col("mentions") + 1.0)
        edges = edges.filter(pl.col("end") != "c:")
        self._tables.add_edges(edges)
        self._tables.add_nodes(concept_nodes(edges["end"]))

    def _add_examples(self, entities: pl.DataFrame) -> None:
        types = pl.concat(self._types).filter(pl.col("end").str.starts_with("o:"))
        mentioned = entities.filter(pl.col("mentions") > 0).select("mentions", start="id")
        members = types.join(mentioned, on="start", how="left").fill_null(0)
        best = (
            members.filter(pl.col("mentions").rank("min", descending=True).over("end") <= EXAMPLES)
            .unique()
            .sort(-pl.col("mentions").cast(pl.Int64), "start")
            .group_by("end")
            .head(EXAMPLES)
        )
        self._tables.add_edges(
            best.select(start="end", relation=pl.lit("HasExample"), end="start", weight=pl.col("mentions") + 1.0)
        )


def _split(rows: pl.DataFrame, condition: pl.Expr) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the rows that fail the condition, then those that meet it."""
    met = rows.select(condition.fill_null(False)).to_series()
    if met.all():
        return rows.clear(), rows
    return (rows.filter(~met), rows.filter(met)) if met.any() else (rows, rows.clear())


def _bare(title: pl.Expr) -> pl.Expr:
    return title.str.replace(QUALIFIER, "")
