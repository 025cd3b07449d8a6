"""The ontology: what classes are called, and which is a kind of which."""

from collections.abc import Iterable

import polars as pl
from rdflib import OWL, RDF, RDFS, Graph, Literal, URIRef

from ..model import Edge, Node, concept, split_camel_case
from ..tables import Tables
from .terms import ONTOLOGY


class Ontology:
    """The triples about DBpedia's own classes and properties."""

    def __init__(self) -> None:
        self._graph = Graph()

    def read(self, triples: pl.DataFrame) -> int:
        """Take in triples, and return how many of them say what a class is, is called or is a kind of."""
        used = 0
        for subject, predicate, thing, kind in triples.rows():
            triple = URIRef(subject), URIRef(predicate), Literal(thing, "en") if kind else URIRef(thing)
            is_parent = triple[1] == RDFS.subClassOf and not kind and thing.startswith(ONTOLOGY)
            if is_parent or triple[1:] == (RDF.type, OWL.Class) or (triple[1] == RDFS.label and kind == "@en"):
                self._graph.add(triple)
                used += 1
        return used

    def add_classes(self, mentioned: Iterable[str], tables: Tables) -> bool:
        """Add the declared and the mentioned classes with their names, and return whether there are any."""
        graph = self._graph
        parents = list(graph.subject_objects(RDFS.subClassOf))
        declared = [*graph.subjects(RDF.type, OWL.Class), *(each for pair in parents for each in pair)]
        classes = {*mentioned, *map(_id, declared)}
        for node in classes:
            labels = sorted(str(label) for label in graph.objects(URIRef(ONTOLOGY + node[2:]), RDFS.label))
            word = concept(labels[0] if labels else split_camel_case(node[2:]))
            tables.add_node(Node(node, word.name, "Class"))
            if word.name:
                tables.add_edge(Edge(node, "HasName", tables.add_node(word), 1.0))
        for child, parent in parents:
            tables.add_edge(Edge(_id(child), "SubClassOf", _id(parent), 1.0))
        return bool(classes)


def _id(term: object) -> str:
    return "o:" + str(term).removeprefix(ONTOLOGY)
