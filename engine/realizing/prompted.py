"""Realizers with no adapter, which are asked for a story in plain words: SmolLM2, and any other causal model."""

import re
from collections.abc import Sequence

from .brief import Brief
from .realizer import Realizer


class Request:
    """A chat model gets the opening as a user's message."""

    markers = re.compile(r"\b(Story|Title):|<\|")
    is_prose = True

    def opening(self, brief: Brief) -> str:
        lines = ["Write a story in five short sentences, with a problem and an ending."]
        if brief.plot:
            lines.append(f"After the first sentence, one event a sentence: {'; '.join(brief.plot)}.")
        if brief.triples:
            lines.append(f"Include these events: {'; '.join(map(str, brief.triples))}.")
        if brief.keywords:
            lines.append(f"Use the words: {', '.join(brief.keywords)}.")
        return "\n".join(lines)

    def sentence_cue(self, index: int, due: Sequence[str]) -> str:
        return "" if index else "Story:"

    def title_cue(self) -> str:
        return "\n\nTitle:"


SMOLLM = Realizer("smollm", "HuggingFaceTB/SmolLM2-1.7B-Instruct", Request(), drafts=6)
