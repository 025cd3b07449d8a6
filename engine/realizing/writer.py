"""A loaded realizer."""

from pathlib import Path

from ..decoding.loading import load_decoder
from ..decoding.tree import CAPACITY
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

    def opening(self, brief: Brief) -> list[int]:
        """Return the tokens before the first cue."""
        traits, tokens = self.decoder.traits, self.vocabulary.encode(self.prompt.opening(brief))
        if not self.prompt.is_prose:
            return traits.start + tokens
        before, after = traits.chat or (traits.start, self.vocabulary.encode("\n\n"))
        return before + tokens + after

    def at_once(self, drafts: int) -> int:
        """Return how many stories keep the device busy, within half of its free memory."""
        story_bytes = self.decoder.traits.token_bytes * (CAPACITY + TOKENS_A_DRAFT * drafts)
        return max(min(self.decoder.rows // max(drafts, 8), self.decoder.free_memory() // 2 // story_bytes), 1)
