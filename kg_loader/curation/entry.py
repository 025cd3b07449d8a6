"""One decision of a curator."""

import dataclasses
import uuid
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from ..errors import InputError
from ..facts import check_weight
from ..model import End

FORMAT = 1
NEEDS = {
    "block": ("start", "relation", "end"),
    "add": ("start", "relation", "end", "weight"),
    "weight": ("start", "relation", "end", "weight"),
    "undo": ("undoes",),
}


@dataclass(frozen=True)
class Entry:
    """`start` and `end` are node ids. It holds for the edges of that relation between them in every source."""

    id: str
    time: str
    action: str
    start: str = ""
    relation: str = ""
    end: str = ""
    weight: float | None = None
    start_name: str = ""
    end_name: str = ""
    undoes: str = ""
    note: str = ""

    @classmethod
    def new(cls, action: str, **fields: Any) -> "Entry":
        """Return an entry of this moment."""
        return cls.parse(
            {
                "format": FORMAT,
                "id": uuid.uuid4().hex,
                "time": datetime.now(UTC).isoformat(),
                "action": action,
                **fields,
            }
        )

    @classmethod
    def about(
        cls, action: str, start: End, relation: str, end: End, weight: float | None = None, note: str = ""
    ) -> "Entry":
        """Return a new entry about an edge."""
        names = {"start_name": start.name, "end_name": end.name}
        return cls.new(action, start=start.id, relation=relation, end=end.id, weight=weight, note=note, **names)

    @classmethod
    def parse(cls, record: object) -> "Entry":
        """Return the entry of a line of a log, or of a node that a query in Browser made."""
        if not isinstance(record, Mapping) or "format" not in record:
            raise InputError("not a curation entry")
        if record["format"] != FORMAT:
            raise InputError(f"format {record['format']}, and this Talegraph reads format {FORMAT}: upgrade Talegraph")
        fields = {
            field.name: record[field.name] for field in dataclasses.fields(cls) if record.get(field.name) is not None
        }
        if not all(isinstance(value, str) for name, value in fields.items() if name != "weight"):
            raise InputError("a field that should be text is not")
        if fields.get("action") not in NEEDS:
            raise InputError(f"the action is none of {', '.join(NEEDS)}")
        if missing := [name for name in ("id", "time", *NEEDS[fields["action"]]) if fields.get(name, "") == ""]:
            raise InputError(f"no {missing[0]}")
        if "weight" in fields:
            fields["weight"] = check_weight(fields["weight"])
        try:
            fields["time"] = stamp(datetime.fromisoformat(fields["time"]))
        except (ValueError, OverflowError) as error:
            raise InputError("the time is not in ISO 8601") from error
        return cls(**fields)

    def record(self) -> dict[str, Any]:
        """Return the fields that it has, as JSON values."""
        return {"format": FORMAT, **{name: value for name, value in dataclasses.asdict(self).items() if value}}

    def __str__(self) -> str:
        if self.action == "undo":
            return f"undo {self.undoes[:8]}"
        edge = f"{self.start_name or self.start} -{self.relation}-> {self.end_name or self.end}"
        return f"{self.action} {edge}" + (f" ({self.weight:g})" if self.weight else "")


def stamp(time: datetime) -> str:
    """Return a time as a text that sorts as times do."""
    return time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC).isoformat(timespec="microseconds")


def in_order(entries: Iterable[Entry]) -> list[Entry]:
    """Return each entry once, the oldest first, so that logs merged in any order agree."""
    return sorted({entry.id: entry for entry in entries}.values(), key=lambda entry: (entry.time, entry.id))


def in_force(entries: Iterable[Entry]) -> list[Entry]:
    """Return the blocks, additions and weights that have not been undone, the oldest first."""
    ordered = in_order(entries)
    undone = {entry.undoes for entry in ordered}
    return [entry for entry in ordered if entry.action != "undo" and entry.id not in undone]
