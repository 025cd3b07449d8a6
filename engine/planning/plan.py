"""A plan: triples in story order, each with the edges behind it."""

import dataclasses
from dataclasses import dataclass
from html import escape
from typing import Any, Literal

from kg_loader.model import Citation

from ..showing.drawing import draw_plan
from ..triple import Step, Triple

Origin = Literal["match", "enrichment", "user"]


@dataclass(frozen=True)
class PlannedTriple(Triple):
    """`sentence` is the index of the sentence that tells it, once a story does."""

    origin: Origin = "enrichment"
    edges: tuple[Citation, ...] = ()
    sentence: int | None = None
    step: Step = "setting"

    def explain(self) -> str:
        """Return the triple, then one line for each edge."""
        labels = self.origin if self.origin == "user" else f"{self.step}, {self.origin}"
        head = f"({', '.join(filter(None, [self.subject, self.verb, self.object]))})  [{labels}]"
        return "\n".join([head, *(f"    {edge}" for edge in self.edges)])

    def to_dict(self) -> dict[str, Any]:
        return {**dataclasses.asdict(self), "edges": [edge._asdict() for edge in self.edges]}


@dataclass(frozen=True)
class Plan:
    """The keywords as typed, their triples, and notes for the user."""

    keywords: tuple[str, ...]
    triples: tuple[PlannedTriple, ...]
    notes: tuple[str, ...]
    seed: int

    @property
    def edges(self) -> list[Citation]:
        """All that its triples cite."""
        return [edge for triple in self.triples for edge in triple.edges]

    def explain(self) -> str:
        """Return each triple with its edges."""
        return "\n".join(triple.explain() for triple in self.triples)

    def draw(self) -> str:
        """Return a picture of it, as SVG."""
        return draw_plan(self.keywords, self.triples)

    def _repr_html_(self) -> str:
        """Jupyter shows this."""
        notes = "".join(f"<p><i>{escape(note)}</i></p>" for note in self.notes)
        return f"{self.draw()}{notes}<details><summary>Edges</summary><pre>{escape(self.explain())}</pre></details>"

    def to_dict(self) -> dict[str, Any]:
        """Return the plan as JSON values."""
        triples = [triple.to_dict() for triple in self.triples]
        return {"keywords": list(self.keywords), "triples": triples, "notes": list(self.notes), "seed": self.seed}
