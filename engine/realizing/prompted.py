"""Realizers with no adapter, which are asked for a story in plain words: SmolLM2, and any other causal model."""

import re
from collections.abc import Sequence

from .brief import Brief
from .realizer import Realizer

# Without an example, the sentences are long and the fifth seldom ends the story.
TASK = """Write a story of five short sentences in which each event leads to the next, and the last one ends it.

Example
Words: kite, roof, sister
Ideas: Omar fly kite; Omar climb ladder
Story: Omar flew his new kite on a windy day. A gust tore the string from his hand, and the kite landed on the roof. \
He fetched a ladder, but was too scared to climb it. His little sister went up and brought it down. \
Omar let her fly it for the rest of the day.

Now write a new one."""


class Request:
    """A chat model gets the task and the opening as a user's message."""

    markers = re.compile(r"\b(Ideas|Story|Title|Words):|<\|")
    task = TASK
    is_prose = True

    def opening(self, brief: Brief) -> str:
        ideas = "; ".join(brief.plot or map(str, brief.triples))
        lines = [f"Words: {', '.join(brief.keywords)}"] * bool(brief.keywords) + [f"Ideas: {ideas}"] * bool(ideas)
        return "".join(f"\n{line}" for line in lines)

    def sentence_cue(self, index: int, due: Sequence[str]) -> str:
        return "" if index else "Story:"

    def title_cue(self) -> str:
        return "\n\nTitle:"


SMOLLM = Realizer("smollm", "HuggingFaceTB/SmolLM2-1.7B-Instruct", Request(), drafts=4)
