"""Nodes and edges as N-Triples, which is also Turtle."""

import urllib.parse

import polars as pl

from .model import NAMESPACES
from .tables import TAGS

OWN = "urn:talegraph:"
RDF, XSD = "http://www.w3.org/1999/02/22-rdf-syntax-ns#", "http://www.w3.org/2001/XMLSchema#"
LABEL = "http://www.w3.org/2000/01/rdf-schema#label"
_BREAKS = [sign for sign in map(chr, range(0x3001)) if sign.isspace() or sign < " " or "\x7f" <= sign < "\xa0"]
IN_IRIS = {sign: urllib.parse.quote(sign) for sign in [*_BREAKS, *'<>"{}|^`\\%[]?#']}
IN_TEXTS = {sign: f"\\u{ord(sign):04X}" for sign in _BREAKS if sign != " "} | {'"': '\\"', "\\": "\\\\"}


def node_lines(nodes: pl.DataFrame) -> bytes:
    """Return each node's label, name and other fields."""
    node = _node("id")
    fields = [_line(node, f"{OWN}{name}", _text(name)) for name in ("kind", "subject", "verb", "object", "value")]
    kind, name = _line(node, f"{RDF}type", _own("", "label")), _line(node, LABEL, _text("name"))
    return _joined(nodes, kind, name, *fields, _line(node, f"{OWN}position", _number("position")))


def edge_lines(edges: pl.DataFrame, first: int) -> bytes:
    """Return each edge as a triple, and as a statement with its weight, source and senses. `first` numbers them."""
    start, relation, end = _node("start"), _own("relation:", "relation"), _node("end")
    edge = pl.format("<{}edge:{}>", pl.lit(OWN), pl.int_range(pl.len()) + first)
    return _joined(
        edges,
        pl.format("{} {} {} .\n", start, relation, end),
        _line(edge, f"{RDF}type", pl.lit(f"<{RDF}Statement>")),
        *(
            _line(edge, RDF + name, part)
            for name, part in (("subject", start), ("predicate", relation), ("object", end))
        ),
        _line(edge, f"{OWN}weight", _number("weight")),
        *(_line(edge, OWN + name, _text(name)) for name in ("source", *TAGS)),
    )


def _joined(rows: pl.DataFrame, *lines: pl.Expr) -> bytes:
    text: str = rows.lazy().select(pl.concat_str(lines, ignore_nulls=True).str.join()).collect().item()
    return text.encode()


def _line(subject: pl.Expr, predicate: str, thing: pl.Expr) -> pl.Expr:
    """Return the triple, or null where there is no object."""
    return subject + f" <{predicate}> " + thing + " .\n"


def _node(column: str) -> pl.Expr:
    """Return DBpedia's own IRIs for its resources and classes, and ours for the rest."""
    iri = pl.col(column).str.replace_many(IN_IRIS)
    known = (pl.when(iri.str.starts_with(key)).then(NAMESPACES[key] + iri.str.slice(2)) for key in ("d:", "o:"))
    return "<" + pl.coalesce(*known, f"{OWN}node:" + iri) + ">"


def _own(prefix: str, column: str) -> pl.Expr:
    return f"<{OWN}{prefix}" + pl.col(column).str.replace_many(IN_IRIS) + ">"


def _text(column: str) -> pl.Expr:
    return '"' + pl.col(column).str.replace_many(IN_TEXTS) + '"'


def _number(column: str) -> pl.Expr:
    return '"' + pl.col(column).cast(pl.String) + f'"^^<{XSD}double>'
