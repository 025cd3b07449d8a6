"""A finished story, with the evidence for it."""

from dataclasses import dataclass
from html import escape
from typing import Any

from .planning.plan import Plan
from .showing.marking import marked


@dataclass(frozen=True)
class Story(Plan):
    """Its plan, told. `forced` are the keywords that the decoder had to put in."""

    title: str
    sentences: tuple[str, ...]
    forced: tuple[str, ...]
    model: str

    @property
    def text(self) -> str:
        return " ".join(self.sentences)

    def explain(self) -> str:
        """Return each triple with its edges and the sentence that tells it."""
        blocks = []
        for triple in self.triples:
            told = (
                "not told"
                if triple.sentence is None
                else f"sentence {triple.sentence + 1}: {self.sentences[triple.sentence]}"
            )
            blocks.append(f"{triple.explain()}\n    {told}")
        return "\n".join(blocks)

    def _repr_html_(self) -> str:
        return f"<h3>{escape(self.title)}</h3><p>{marked(self.text, self.keywords)}</p>{super()._repr_html_()}"

    def to_dict(self) -> dict[str, Any]:
        """Return the story as JSON values."""
        told = {"title": self.title, "sentences": list(self.sentences), "text": self.text}
        return {"keywords": None, **told, **super().to_dict(), "forced": list(self.forced), "model": self.model}
