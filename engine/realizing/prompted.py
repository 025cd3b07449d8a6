"""Realizers with no adapter, which are asked for a story in plain words: SmolLM3, and any other causal model."""

import re
from collections.abc import Sequence

from .brief import Brief
from .realizer import Realizer

# Asked for wit, or shown examples, a model of this size loses the thread.
TASK = (
    "Write a realistic story in the past tense. It must make complete sense: the character wants something, meets a "
    "problem, and does something about it, and the last sentence tells how it turned out. Keep to one situation, with "
    "concrete details and no moral, and explain why things happen. Keep each sentence under twenty words. Any notes "
    "on the plot are rough: tell them in good English.\n\n"
)
NUMBERS = ["three", "four", "five", "six", "seven", "eight", "nine", "ten"]


class Request:
    """A chat model gets the task and the opening as a user's message, and any cue as another."""

    markers = re.compile(r"\b(Character|Notes|Title|[Ss]entence\b[^:.]{0,20}):|<\|")
    task = TASK
    is_prose = True

    def opening(self, brief: Brief) -> str:
        parts = {
            "Character": brief.character,
            "Notes": "; ".join(map(str, brief.triples)),
            "Ideas, of which you use only those that fit": "; ".join(brief.plot),
            **{f"Sentence {index + 1} must be": text for index, text in brief.kept.items() if index},
        }
        words = f", using all of these words naturally: {', '.join(brief.keywords)}" if brief.keywords else ""
        lines = [f"{label}: {text}" for label, text in parts.items() if text]
        return "\n".join([*lines, f"Write exactly {NUMBERS[brief.length - 3]} sentences{words}."])

    def sentence_cue(self, index: int, length: int, due: Sequence[str]) -> str:
        """A word that the model is asked for lands far better than one that the decoder forces."""
        words = " and ".join(f'"{word}"' for word in due)
        if index + 1 == length:  # or after an earlier cue it may take the story for ended, and talk about it
            return f"End the story with one sentence{words and f', using {words}'}."
        return words and f"Go on with the story, using {words} in the next sentence."

    def title_cue(self) -> str:
        return "\n\nTitle:"


SMOLLM = Realizer("smollm", "HuggingFaceTB/SmolLM3-3B", Request(), drafts=2, temperature=0.35, judges=True)
