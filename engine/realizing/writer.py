"""A loaded realizer."""

import torch

from ..decoding.decoder import Decoder
from ..decoding.tree import Job
from ..decoding.vocabulary import Vocabulary
from ..decoding.weights import load_tuned
from ..words.blocklist import Blocklist
from .brief import Brief
from .continuing import ContinuingSearch
from .realizer import Realizer
from .search import Search, Writing


class Writer:
    """One serves any number of stories at once."""

    def __init__(self, realizer: Realizer, device: torch.device) -> None:
        self.prompt = realizer.prompt
        self.decoder = Decoder(*load_tuned(realizer.base, realizer.adapter, device))
        self.vocabulary = Vocabulary(self.decoder.tokenizer, self.decoder.model.config.vocab_size)

    def write(self, brief: Brief, seed: int, drafts: int, blocklist: Blocklist) -> Job[Writing]:
        """Return a story that meets the brief, choosing each sentence from `drafts` candidates."""
        search = ContinuingSearch if brief.first_sentence else Search
        return search(self.decoder, self.vocabulary, self.prompt, brief, seed, drafts, blocklist).run()
