"""A loaded realizer."""

from pathlib import Path

from ..decoding.loading import load_decoder
from ..decoding.tree import CAPACITY, Branch, Tree
from ..decoding.vocabulary import Vocabulary
from .brief import Brief
from .realizer import Realizer

TOKENS_A_DRAFT = 24  # in a story's tree, beside its prompt


class Writer:
    """One serves any number of stories at once. `closing` is what follows each sentence."""

    def __init__(self, realizer: Realizer, device: str, home: Path) -> None:
        self.prompt = realizer.prompt
        self.decoder = load_decoder(realizer.base, realizer.adapter, device, home)
        self.vocabulary = Vocabulary(self.decoder)
        self.closing = [] if self.prompt.is_prose else [self.vocabulary.end]
        self._shared = self.opening(Brief())[: len(self._frame()[0]) + len(self.vocabulary.encode(self.prompt.task))]
        self._stem = self.decoder.stem(self._shared) if self.prompt.task else []

    def begin(self, brief: Brief) -> tuple[Tree, Branch, list[int]]:
        """Return a tree, its branch that holds what all prompts share, and the rest of the brief's opening."""
        tokens, length = self.opening(brief), len(self._shared)
        if self._stem and tokens[:length] == self._shared:
            return Tree(self.decoder.read, self._stem), tuple(range(length)), tokens[length:]
        return Tree(self.decoder.read), (), tokens

    def opening(self, brief: Brief) -> list[int]:
        """Return the tokens before the first cue."""
        before, after = self._frame()
        return before + self.vocabulary.encode(self.prompt.task + self.prompt.opening(brief)) + after

    def at_once(self, drafts: int) -> int:
        """Return how many stories keep the device busy, within half of its free memory."""
        story_bytes = self.decoder.traits.token_bytes * (CAPACITY + TOKENS_A_DRAFT * drafts)
        return max(min(self.decoder.rows // max(drafts, 8), self.decoder.free_memory() // 2 // story_bytes), 1)

    def _frame(self) -> list[list[int]]:
        traits = self.decoder.traits
        if not self.prompt.is_prose:
            return [traits.start, []]
        return traits.chat or [traits.start, self.vocabulary.encode("\n\n")]
