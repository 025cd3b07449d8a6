"""All that is particular to GPT-2: its name, its adapter and the prompt that the adapter was trained on.

    Plan: Tina love cat; Tina drink beer; cat want nap
    1 love, cat, beer, nap: Tina loved her cat.
    2 beer, nap: One evening she sat down with a beer.
    …
    5: They both slept until morning.
    Title: Lazy Cat

Each cue repeats the keywords still unused, so that a briefly trained model need not work that out. The title comes
last, so that it fits the story and not the other way round.
"""

import re
from collections.abc import Sequence

from ..data import FOLDER
from .brief import SENTENCES, Brief
from .realizer import Realizer


class NumberedLines:
    """The prompt format above."""

    markers = re.compile(r"\b(Plan|Plot|Title):|^\d\b[^:.]*:(?!\d)|<\|")
    task = ""
    is_prose = False

    def opening(self, brief: Brief) -> str:
        if brief.plot:
            return f"Plot: {'; '.join(brief.plot)}\n"
        return f"Plan: {'; '.join(map(str, brief.triples))}\n" if brief.triples else "Story\n"

    def sentence_cue(self, index: int, length: int, due: Sequence[str]) -> str:
        # The adapter knows five numbers, of which the first begins a story and the last ends it.
        number = 1 if not index else SENTENCES if index + 1 == length else 2 + 3 * (index - 1) // (length - 2)
        return f"{number} {', '.join(due)}".rstrip() + ":"

    def title_cue(self) -> str:
        return "Title:"


GPT2 = Realizer("gpt2", "openai-community/gpt2-medium", NumberedLines(), FOLDER / "gpt2-adapter")
