"""The description of a realizer: a base model, an optional adapter and a prompt format."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from .brief import Brief


class PromptFormat(Protocol):
    """The text around a story. A model reads `task` and `opening`, then a cue before each line."""

    markers: re.Pattern[str]  # its own labels, which no keyword or story may hold
    task: str  # the same for every story, and so read only once
    is_prose: bool  # whether a sentence ends at its stop, and not at a newline

    def opening(self, brief: Brief) -> str:
        """Return the text before the first cue."""

    def sentence_cue(self, index: int, length: int, due: Sequence[str]) -> str:
        """Return the text before one of `length` sentences, given the keywords or the event that are due."""

    def title_cue(self) -> str:
        """Return the text between the last sentence and the title."""


@dataclass(frozen=True)
class Realizer:
    """All that training and decoding know of a model."""

    name: str
    base: str  # a Hugging Face name, or a folder
    prompt: PromptFormat
    adapter: Path | None = None
    drafts: int = 12  # by default
    temperature: float = 0.75
    judges: bool = False  # whether it chooses among the graph's plots; GPT-2 finds nearly all of them implausible
