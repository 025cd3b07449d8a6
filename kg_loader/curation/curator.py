"""The commands of `curate`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ..durable import creating
from ..errors import InputError
from ..facts import check_weight
from ..naming import find_edge, new_edge
from ..view import View
from .entry import Entry, in_force
from .log import as_lines, parse_lines
from .overlay import Overlay

if TYPE_CHECKING:
    from ..desk import Desk

SHORTEST_ID = 4


class Curator:
    """Mends the graph. Ends are named as `--explain` and `paths` show them, or by id. The next plan obeys."""

    def __init__(self, desk: "Desk") -> None:
        self._desk = desk

    def block(self, start: str, relation: str, end: str, *, note: str = "") -> Entry:
        """Keep an edge out of plans. Blocking one role of an event blocks the event."""
        return self._about("block", start, relation, end, None, note)

    def weight(self, start: str, relation: str, end: str, weight: float, *, note: str = "") -> Entry:
        """Give an edge another weight, on its source's scale."""
        return self._about("weight", start, relation, end, check_weight(weight), note)

    def add(self, start: str, relation: str, end: str, weight: float = 1, *, note: str = "") -> Entry:
        """Add an edge between two words, by one of ConceptNet's relations or any verb, or a fact about an entity."""
        first, verb, second = new_edge(self._unblocked(), start, relation, end)
        return self._record(Entry.about("add", first, verb, second, check_weight(weight), note))

    def undo(self, entry: str | None = None) -> Entry:
        """Take back the entry whose id begins so, or else the latest, and return it."""
        standing = self.entries()
        if entry is not None:
            standing = [each for each in standing if len(entry) >= SHORTEST_ID and each.id.startswith(entry.lower())]
            if len(standing) != 1:
                raise InputError(
                    f"{len(standing) or 'no'} entries in force begin with {entry!r}: see `talegraph curate list`"
                )
        if not standing:
            raise InputError("there is nothing to undo")
        self._record(Entry.new("undo", undoes=standing[-1].id))
        return standing[-1]

    def entries(self, *, undone: bool = False) -> list[Entry]:
        """Return the entries in force, the oldest first, or with `undone` the whole log."""
        return self._desk.entries() if undone else in_force(self._desk.entries())

    def text(self) -> str:
        """Return the whole log as JSON lines."""
        return as_lines(self._desk.entries())

    def export(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Write the whole log to a file that `merge` reads."""
        with creating(Path(path), overwrite) as draft:
            draft.write_text(self.text(), encoding="utf-8")

    def merge(self, *paths: str | Path) -> Sequence[Entry]:
        """Take in what other logs have and this one lacks, and return it. If a line is broken, nothing is taken."""
        from ..reading import read_lines  # slow to import

        entries = [entry for path in map(Path, paths) for entry in parse_lines(read_lines(path), path)]
        self._desk.entries()
        added = self._desk.log.merge(entries)
        self._desk.publish()
        return added

    def _about(self, action: str, start: str, relation: str, end: str, weight: float | None, note: str) -> Entry:
        step = find_edge(self._unblocked(), start, relation, end)
        return self._record(Entry.about(action, step.start, step.relation, step.end, weight, note))

    def _unblocked(self) -> View:
        """Return the graph with its additions, and with the blocked edges too, which may be named again."""
        return View(self._desk.view().store, Overlay(entry for entry in self.entries() if entry.action == "add"))

    def _record(self, entry: Entry) -> Entry:
        (stored,) = self._desk.log.record([entry])
        self._desk.publish()
        return stored
