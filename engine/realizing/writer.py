"""A loaded realizer."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..decoding.loading import load_decoder
from ..decoding.tree import CAPACITY, Branch, Tree
from ..decoding.vocabulary import Vocabulary
from .brief import Brief
from .realizer import Realizer

GIVEN_TOKENS = 300  # that are read of a given sentence
TOKENS_A_DRAFT = 24  # in a story's tree, beside its prompt


class Writer:
    """One serves any number of stories at once. `closing` is what follows each sentence."""

    def __init__(self, realizer: Realizer, device: str, home: Path) -> None:
        self.prompt, self.temperature = realizer.prompt, realizer.temperature
        self.decoder = load_decoder(realizer.base, realizer.adapter, device, home)
        self.vocabulary = Vocabulary(self.decoder)
        self.closing = [] if self.prompt.is_prose else [self.vocabulary.end]
        self._shared = self._frame()[0] + self.vocabulary.encode(self.prompt.task)
        self._stem = self.decoder.stem(self._shared) if self.prompt.task else []
        self._stems: dict[str, list[Any]] = {}

    def begin(self, brief: Brief) -> tuple[Tree, Branch, list[int]]:
        """Return a tree, its branch that holds what all prompts share, and the rest of the brief's opening."""
        tokens, length = self.opening(brief), len(self._shared)
        if self._stem:
            return Tree(self.decoder.read, self._stem), tuple(range(length)), tokens[length:]
        return Tree(self.decoder.read), (), tokens

    def after(self, text: str) -> tuple[Tree, Branch, list[int]]:
        """As `begin`, for a plain text that many trees begin with."""
        tokens = self.decoder.traits.start + self.vocabulary.encode(text)
        if text not in self._stems:
            self._stems[text] = self.decoder.stem(tokens)
        return Tree(self.decoder.read, self._stems[text]), tuple(range(len(tokens))), []

    def opening(self, brief: Brief) -> list[int]:
        """Return the tokens before the first cue."""
        return self._shared + self.vocabulary.encode(self.prompt.opening(brief)) + self._frame()[1]

    def cue(self, index: int, length: int, due: Sequence[str]) -> list[int]:
        """Return the tokens before a sentence. In prose they are a user's turn, which only a chat model has."""
        tokens, chat = self.vocabulary.encode(self.prompt.sentence_cue(index, length, due)), self.decoder.traits.chat
        if not self.prompt.is_prose:
            return tokens
        return [*chat[2], *tokens, *chat[1]] if tokens and chat[2:] else []

    def line(self, sentence: str) -> list[int]:
        """Return the tokens of a given sentence, as the model would have written it."""
        return self.vocabulary.encode(f" {sentence}")[:GIVEN_TOKENS] + self.closing

    def at_once(self, drafts: int) -> int:
        """Return how many stories keep the device busy, within half of its free memory."""
        story_bytes = self.decoder.traits.token_bytes * (CAPACITY + TOKENS_A_DRAFT * drafts)
        return max(min(self.decoder.rows // max(drafts, 8), self.decoder.free_memory() // 2 // story_bytes), 1)

    def _frame(self) -> list[list[int]]:
        traits = self.decoder.traits
        if not self.prompt.is_prose:
            return [traits.start, []]
        return traits.chat or [traits.start, self.vocabulary.encode("\n\n")]
