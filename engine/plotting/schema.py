"""Schema acquisition: an event's candidate pieces, less near-duplicates, the nearest first."""

import dataclasses
import itertools
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

import numpy as np
import torch

from kg_loader.model import Citation, Step
from kg_loader.view import Hop, View

from ..data import word_list
from ..words.blocklist import Blocklist
from .embedding import Embedder
from .index import EventIndex
from .pieces import INCOMING, OUTGOING, Piece, phrase_of

PIECES = 60
DUPLICATE = 0.8  # the cosine above which two pieces say the same
CANDIDATES = 150  # from the graph, its nearest events first
NEAREST_EVENTS = 40
FARTHEST = 0.35  # the least cosine of an event that stands in for another
EDGES = 12  # of each relation of the schema at one event
LONGEST = 10  # words in a piece
REMEMBERED = 20_000  # events' pieces
CROWDS = ("atomic", "conceptnet")

_GROUPS = Blocklist.of(word_list("safety", "identities"))


class Schemas:
    """Draws schemas from one state of the graph, and from `comet` if there is one."""

    def __init__(
        self, view: View, embed: Embedder, home: Path, comet: Callable[[str], list[Piece]] | None = None
    ) -> None:
        self.view, self.embed, self._comet = view, embed, comet
        self._index = EventIndex(view, embed, home / "events")
        self._pieces: dict[str, list[Piece]] = {}

    def acquire(self, event: str, blocklist: Blocklist, own: Collection[str] = ()) -> tuple[Piece, ...]:
        """Return the event's schema. Edges between two of the nodes `own` are left out."""
        candidates: dict[str, Piece] = {}
        written = self._comet(event) if self._comet else []
        for piece in itertools.chain(written, self._from_graph(event)):
            is_own = piece.edge and piece.edge.start_id in own and piece.edge.end_id in own
            if not is_own and 0 < len(piece.text.split()) <= LONGEST and not blocklist.find(piece.text):
                candidates.setdefault(piece.text, piece)
            if len(candidates) >= CANDIDATES + len(written):
                break
        vectors = self.embed([event, *candidates])
        cosines = torch.inner(*[torch.from_numpy(vectors)] * 2).numpy()
        kept, pieces = [0], list(candidates.values())  # the event itself is kept first, so no piece only repeats it
        for row in (np.argsort(-cosines[0, 1:].round(4), kind="stable") + 1).tolist():
            if len(kept) <= PIECES and cosines[row, kept].max() <= DUPLICATE:
                kept.append(row)
        return tuple(
            dataclasses.replace(pieces[row - 1], event=event, similarity=round(float(cosines[0, row]), 4))
            for row in kept[1:]
        )

    def _from_graph(self, event: str) -> Iterator[Piece]:
        if len(self._pieces) > REMEMBERED:
            self._pieces.clear()
        for node, cosine in self._index.nearest(self.embed([event])[0], NEAREST_EVENTS).items():
            if cosine < FARTHEST:
                return
            if node not in self._pieces:
                (steps,) = self.view.strongest([Hop(node, frozenset(OUTGOING), frozenset(INCOMING))], 6 * EDGES)
                self._pieces[node] = _balanced([_piece(step, node) for step in steps if _is_usable(step)])
            yield from self._pieces[node]


def _is_usable(step: Step) -> bool:
    """Return whether it leads somewhere, and is no claim of a crowd's about a group of people."""
    is_claim = step.source in CROWDS and any(_GROUPS.find(end.name) for end in (step.start, step.end))
    return step.start.id != step.end.id and not is_claim


def _piece(step: Step, node: str) -> Piece:
    relation = (OUTGOING if step.start.id == node else INCOMING)[step.relation]
    return Piece(phrase_of(step.beyond(node).name), relation, Citation.of(step))


def _balanced(pieces: list[Piece]) -> list[Piece]:
    """Return the first few of each relation, so that a hub's followers do not crowd out all else."""
    relations = dict.fromkeys(piece.relation for piece in pieces)
    return [piece for name in relations for piece in [each for each in pieces if each.relation == name][:EDGES]]
