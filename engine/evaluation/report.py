"""The scores as a table, as JSON and as a plot."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kg_loader.durable import replacing

from .measures import Score
from .scoring import MEASURES

FILES = ("scores.md", "scores.json", "scores.png")
COLUMNS = 4  # of the plot's panels


@dataclass(frozen=True)
class Report:
    """Every system is scored on the same `stories`. `about` says how they were made, and what was left out."""

    stories: int
    scores: dict[str, dict[str, Score]]  # by system and measure
    about: dict[str, Any]

    @property
    def measures(self) -> list[str]:
        """Those that some system has."""
        return [name for name in MEASURES if any(name in row for row in self.scores.values())]

    def table(self) -> str:
        """Return Markdown, each value with half the width of its 95% interval."""
        rows = [[f"{self.stories:,} stories", *(MEASURES[name] for name in self.measures)]]
        for system, row in self.scores.items():
            rows.append([system, *(cell(row.get(name)) for name in self.measures)])
        return markdown(rows)

    def to_dict(self) -> dict[str, Any]:
        """Return the report as JSON values."""
        systems = {
            system: {
                name: {part: round(value, 2) for part, value in each._asdict().items()} for name, each in row.items()
            }
            for system, row in self.scores.items()
        }
        return {**self.about, "stories": self.stories, "systems": systems}

    def save(self, folder: Path) -> None:
        """Write the three files."""
        for name, text in zip(FILES, (self.table(), json.dumps(self.to_dict(), indent=2)), strict=False):
            with replacing(folder / name) as draft:
                draft.write_text(text + "\n", encoding="utf-8")
        with replacing(folder / FILES[2]) as draft:
            self._plot(draft)

    def _plot(self, path: Path) -> None:
        from matplotlib.figure import Figure  # with no pyplot, it needs no screen

        systems, rows = list(self.scores), -(-len(self.measures) // COLUMNS)
        figure = Figure((3 * COLUMNS + 2, rows * (1 + 0.28 * len(systems)) + 0.4), layout="constrained")
        panels = figure.subplots(rows, COLUMNS, sharey=True, squeeze=False).flatten()
        for panel, name in zip(panels, self.measures, strict=False):
            for place, system in enumerate(systems):
                if score := self.scores[system].get(name):
                    panel.plot([score.low, score.high], [place] * 2, score.value, place, "o", color=f"C{place}")
            panel.set_title(MEASURES[name])
            panel.grid(axis="y", alpha=0.3)
            panel.locator_params(axis="x", nbins=5)
        for panel in panels[len(self.measures) :]:
            panel.set_visible(False)
        panels[0].set_yticks(range(len(systems)), [system.replace("$", r"\$") for system in systems])
        panels[0].set_ylim(len(systems) - 0.5, -0.5)
        figure.suptitle(f"{self.stories:,} stories, with 95% intervals")
        figure.savefig(path, format="png", dpi=110)


def markdown(rows: list[list[str]]) -> str:
    """Return a table whose first row is its heading."""
    rows = [[text.replace("|", r"\|") for text in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)


def cell(score: Score | None, digits: int = 1) -> str:
    """Return the value with half the width of its interval."""
    return f"{score.value:.2f} ± {(score.high - score.low) / 2:.{digits}f}" if score else ""
