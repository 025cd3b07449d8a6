"""What each query should find, in plain Python over the tables. Ladybug can answer wrongly with no error."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import polars as pl

from kg_loader.catalog import Source
from kg_loader.model import Step
from kg_loader.ranking import ranked_edges
from kg_loader.store import Store
from kg_loader.tables import EDGES, scan_edges

_Edge = tuple[Any, ...]  # strength, source, start, relation, end, weight and the four tags


class Reference:
    """Holds the edges at some nodes, and those of the rarest relations."""

    def __init__(self, sources: Sequence[Source], nodes: Sequence[str]) -> None:
        self.nodes = list(nodes)
        self._at: dict[tuple[str, str], list[_Edge]] = defaultdict(list)
        counts = pl.concat(scan_edges(source.folder) for source in sources).group_by("relation").len()
        self._rare = counts.sort("len", "relation").head(3).collect(engine="streaming")["relation"].to_list()
        self._of_rare: list[_Edge] = []
        for source in sources:
            near = pl.col("start").is_in(nodes) | pl.col("end").is_in(nodes) | pl.col("relation").is_in(self._rare)
            rows = scan_edges(source.folder).with_row_index().filter(near).collect(engine="streaming")
            strength = ranked_edges(source)["strength"].gather(rows["index"])
            for edge in rows.select(strength, pl.lit(source.name), *EDGES).rows():
                self._at[edge[2], "out"].append(edge)
                self._at[edge[4], "in"].append(edge)
                self._of_rare += [edge] * (edge[3] in self._rare)

    def cases(self) -> Iterator[tuple[str, dict[str, Any], int, list[_Edge]]]:
        """Yield a query, its parameters and limit, and the edges that it should find."""
        yield "every", {"types": self._rare}, 0, self._of_rare
        rng = random.Random(1)
        for node in self.nodes * 2:
            present = sorted({edge[3] for way in ("out", "in") for edge in self._at[node, way]} | {"IsA", "Unknown"})
            types, others = (rng.sample(present, rng.randint(1, len(present))) for _ in range(2))
            ids, limit = sorted({node, *rng.sample(self.nodes, 2)}), rng.choice([1, 3, 120])
            best = self._edges([node], "out", types)[:limit] + self._edges([node], "in", others)[:limit]
            yield "strongest", {"id": node, "outgoing": types, "incoming": others}, limit, best
            leaving = self._edges(ids, "out", types)
            yield "outgoing", {"ids": ids, "types": types}, 0, leaving
            yield "incoming", {"ids": ids, "types": types[:3]}, 0, self._edges(ids, "in", types[:3])
            ends = {*self.nodes, *(edge[4] for edge in leaving[::7])}
            joining = [edge for edge in leaving if edge[4] in ends]
            yield "between", {"ids": ids, "others": sorted(ends), "types": types}, 0, joining

    def disagreements(self, store: Store) -> Iterator[tuple[str, dict[str, Any]]]:
        """Yield the cases that the store answers otherwise."""
        for query, parameters, limit, expected in self.cases():
            found = sorted(map(_edge, store.run(query, [parameters], limit)[0]), key=_strongest_first)
            if limit:  # the store may apply it to each source apart
                node, found = parameters["id"], list(dict.fromkeys(found))
                leaving = [edge for edge in found if edge[2] == node and edge[3] in parameters["outgoing"]]
                arriving = [edge for edge in found if edge[4] == node and edge[3] in parameters["incoming"]]
                strays = [edge for edge in found if edge not in leaving + arriving]
                found = sorted(leaving[:limit] + arriving[:limit] + strays, key=_strongest_first)
            if found != sorted(expected, key=_strongest_first):
                yield query, parameters

    def _edges(self, nodes: Sequence[str], way: str, types: Sequence[str]) -> list[_Edge]:
        wanted = set(types)
        return sorted(
            (edge for node in nodes for edge in self._at[node, way] if edge[3] in wanted), key=_strongest_first
        )


def _strongest_first(edge: _Edge) -> float:
    return float(-edge[0])


def _edge(step: Step) -> _Edge:
    start, end = step.start, step.end
    return (
        step.strength,
        step.source,
        start.id,
        step.relation,
        end.id,
        step.weight,
        start.pos,
        start.sense,
        end.pos,
        end.sense,
    )
