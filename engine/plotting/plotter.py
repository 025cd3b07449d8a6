"""Plot generation: BART writes the events one by one, and the best few plots go on."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from kg_loader.errors import InputError, StoryError

from ..decoding.card import base_of
from ..decoding.eager import BartDecoder
from ..decoding.sampling import Sampler
from ..decoding.tree import Branch, Job, Tree
from ..decoding.vocabulary import Vocabulary
from ..decoding.weights import load_tuned, shrink
from ..words.blocklist import Blocklist
from .pieces import Piece
from .plot import Opening, Plot
from .prompt import EVENT_END, source_text, target_text
from .ranking import Outline, is_new_event

CANDIDATES = 24  # for each event
KEPT = 2
TEMPERATURE = 0.85  # and this much again at each further try
TRIES = 4
EVENT_TOKENS = 12
SOURCE_TOKENS = 512


class Plotter:
    """Holds a loaded adapter."""

    def __init__(self, adapter: Path, device: str) -> None:
        base = base_of(adapter, plotter=True)
        model, tokenizer = load_tuned(base, adapter, device, "sequence-to-sequence")
        if model.config.model_type != "bart":
            raise InputError(f"{base} is not a BART: train the plotter on one")
        shrink(model, tokenizer)
        self.decoder = BartDecoder(model, tokenizer)
        self.vocabulary = Vocabulary(self.decoder, EVENT_END)

    def plot(
        self, opening: Opening, span: int, acquire: Callable[[str], Sequence[Piece]], seed: int, blocklist: Blocklist
    ) -> Job[Plot]:
        """Return a plot that repeats no event. After every `span` events, the last of them gives a new schema."""
        generator = np.random.default_rng(seed)
        outline, pieces = Outline(opening), list[Piece]()
        while len(outline.events) < opening.length - 1:
            anchor = (opening.event, *outline.events)[-1]
            schema = acquire(anchor)
            pieces += schema
            ahead = {number: text for number, text in opening.fixed.items() if number > len(outline.events) + 2}
            source = source_text(opening.sentence, anchor, ahead, [piece.text for piece in schema])
            tree = self.decoder.tree(source, SOURCE_TOKENS)
            kept: list[tuple[Outline, Branch]] = [(outline, ())]
            unread = self.decoder.traits.start + self.vocabulary.encode(target_text(outline.events))
            for number in range(len(outline.events) + 2, opening.length + 1)[:span]:
                if fixed := opening.fixed.get(number):
                    kept = [(each.extended(fixed), branch) for each, branch in kept]
                    unread += self.vocabulary.encode(target_text([fixed]))
                else:
                    kept = yield from self._add_event(tree, kept, unread, generator, blocklist)
                    unread = [self.vocabulary.end]
            outline = kept[0][0]
        return Plot(outline.events, tuple(pieces))

    def _add_event(
        self,
        tree: Tree,
        kept: list[tuple[Outline, Branch]],
        unread: list[int],
        generator: np.random.Generator,
        blocklist: Blocklist,
    ) -> Job[list[tuple[Outline, Branch]]]:
        start = yield from tree.feed([branch for _, branch in kept], [unread] * len(kept))
        parents = [row % len(kept) for row in range(CANDIDATES)]
        for attempt in range(TRIES):
            sampler = Sampler(self.vocabulary, generator, TEMPERATURE * (attempt + 1))
            grown = {
                line.branch: outline.extended(line.text, line.likelihood)
                for line in (yield from sampler.lines(tree, start, parents, EVENT_TOKENS))
                if is_new_event(line.text, outline := kept[line.parent][0]) and not blocklist.find(line.text)
            }
            if best := sorted(grown, key=lambda branch: -grown[branch].quality)[:KEPT]:
                return list(zip(map(grown.__getitem__, best), tree.prune(best), strict=True))
        raise StoryError(f"the plotter wrote no acceptable event in {TRIES} tries: try another seed")
