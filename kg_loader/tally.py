"""What became of the rows of a load."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

FAULTS_SHOWN = 10


@dataclass
class Tally:
    """Every row read is either kept or skipped for a reason."""

    kept: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    faults: list[str] = field(default_factory=list)  # the first few broken rows, each with its place

    @property
    def read(self) -> int:
        return self.kept + self.skipped.total()

    def reject(self, path: Path, line: int, reason: str, detail: str = "") -> None:
        """Count a broken row, and remember where it is."""
        self.skipped[reason] += 1
        if len(self.faults) < FAULTS_SHOWN:
            self.faults.append(f"{path.name} line {line}: {detail or reason}")

    def skip(self, reason: str, rows: int) -> None:
        """Count sound rows that are not wanted."""
        if rows:
            self.skipped[reason] += rows

    def __str__(self) -> str:
        head = f"{self.read:,} rows read, {self.kept:,} kept, {self.skipped.total():,} skipped"
        reasons = [f"  {count:,} {reason}" for reason, count in self.skipped.most_common()]
        return "\n".join([head, *reasons, *(f"  {fault}" for fault in self.faults)])
