"""The events that the graph knows something about, found by meaning."""

import hashlib
import sys
import zipfile
from collections.abc import Iterable
from pathlib import Path

import filelock
import numpy as np

from kg_loader.durable import replacing
from kg_loader.model import Step
from kg_loader.view import View

from .embedding import MODEL, Embedder, Vectors
from .pieces import INCOMING, OUTGOING, phrase_of

LAYOUT = 1  # raise it when the files or `phrase_of` change, so that they are built again
RELATIONS = sorted({*OUTGOING, *INCOMING})


class EventIndex:
    """Each load is embedded once, into a file in `folder`. Curators' additions are few, and embedded as they come."""

    def __init__(self, view: View, embed: Embedder, folder: Path) -> None:
        parts = [
            _stored(view, source, embed, folder)
            for source, relations in sorted(view.store.relations.items())
            if not set(relations).isdisjoint(RELATIONS)
        ]
        parts.append(_embedded(view.overlay.additions, embed))
        self._ids = [node for ids, _ in parts for node in ids]
        self._vectors = np.concatenate([vectors for _, vectors in parts], dtype=np.float32)  # (events, width)

    def nearest(self, vector: Vectors, count: int) -> dict[str, float]:
        """Return the ids of up to `count` events with their cosines, the nearest first."""
        cosines = np.einsum("ij,j->i", self._vectors, vector)  # numpy's own threads would fight torch's
        return {self._ids[row]: float(cosines[row]) for row in np.argsort(-cosines, kind="stable")[:count]}


def _stored(view: View, source: str, embed: Embedder, folder: Path) -> tuple[list[str], Vectors]:
    key = hashlib.sha256(repr([LAYOUT, MODEL, OUTGOING, INCOMING, view.store.digests[source]]).encode()).hexdigest()
    prefix = hashlib.sha256(source.encode()).hexdigest()[:8]  # a server's source may have any name
    path = folder / f"{prefix}-{key[:16]}.npz"
    folder.mkdir(parents=True, exist_ok=True)
    with filelock.FileLock(folder / ".lock"):
        if not zipfile.is_zipfile(path):
            print(f"Embedding the events of {source} (once)", file=sys.stderr)
            ids, vectors = _embedded(view.every(source, RELATIONS), embed)
            with replacing(path) as draft, draft.open("wb") as file:
                np.savez(file, ids=np.frombuffer("\x1f".join(ids).encode(), np.uint8), vectors=vectors.astype("f2"))
            for stale in set(folder.glob(f"{prefix}-*.npz")) - {path}:
                stale.unlink()
        with np.load(path) as stored:
            return list(filter(None, stored["ids"].tobytes().decode().split("\x1f"))), stored["vectors"]


def _embedded(steps: Iterable[Step], embed: Embedder) -> tuple[list[str], Vectors]:
    """Return the nodes that the edges give pieces to, with their vectors."""
    names = {}
    for step in steps:
        for end, relations in ((step.start, OUTGOING), (step.end, INCOMING)):
            if step.relation in relations:
                names[end.id] = end.name
    ids = sorted(names)
    return ids, embed([phrase_of(names[node]) for node in ids])
