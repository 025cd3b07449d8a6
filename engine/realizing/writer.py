"""Writes a story sentence by sentence: many candidates for each, of which the best few go on."""

import dataclasses
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import torch
from torch import Tensor

from kg_loader.errors import InputError, TalegraphError

from ..words.blocklist import Blocklist
from .brief import SENTENCES, Brief
from .forcing import Forcing
from .ranking import Draft, may_be_missing, rank
from .realizer import Realizer
from .rows import Rows
from .sampling import sample_lines
from .shape import Shape, title_case
from .vocabulary import Vocabulary
from .weights import load_realizer, start_token

KEPT = 3  # drafts that go on after each sentence
WAITED_FOR = 0.75  # the share of the candidates; the longest are seldom the best
TRIES = 8  # for one sentence; each after the first forces whatever keywords are due
UNAIDED = 2  # keywords due in one sentence; the model seldom fits in more by itself, so those are forced at once
RETRY_WIDTH = 8
TITLES = 4
# In tokens. Together they keep a story within 1,024 positions.
SENTENCE_TOKENS = 24
TITLE_TOKENS = 8
CUE_TOKENS = 48
PLAN_TOKENS = 120
KEYWORD_TOKENS = 300

Item = TypeVar("Item")


@dataclass(frozen=True)
class Writing:
    """A title and five sentences."""

    title: str
    sentences: tuple[str, ...]
    forced: tuple[str, ...]


class Writer:
    """Holds a loaded realizer."""

    def __init__(self, realizer: Realizer, device: torch.device) -> None:
        self.prompt = realizer.prompt
        self.model, tokenizer = load_realizer(realizer, device)
        self.vocabulary = Vocabulary(tokenizer, self.model.config.vocab_size)
        self.start = start_token(tokenizer)

    @torch.inference_mode()
    def write(self, brief: Brief, seed: int, drafts: int, blocklist: Blocklist) -> Writing:
        """Return a story with every keyword, choosing each sentence from `drafts` candidates."""
        return _Search(self, brief, seed, drafts, blocklist).run()


class _Search:
    def __init__(self, writer: Writer, brief: Brief, seed: int, width: int, blocklist: Blocklist) -> None:
        self.prompt, self.vocabulary = writer.prompt, writer.vocabulary
        self.brief, self.width = brief, width
        self.shape = Shape(brief.keywords, self.prompt.markers, blocklist)
        self.generator = torch.Generator().manual_seed(seed)
        if (length := len(self.vocabulary.encode(" ".join(brief.keywords)))) > KEYWORD_TOKENS:
            raise InputError(f"the keywords are {length} tokens long: shorten them to {KEYWORD_TOKENS}")
        shown = dataclasses.replace(brief, triples=tuple(self._within(brief.triples, PLAN_TOKENS)))
        opening = self.prompt.opening(shown)
        self.drafts, self.rows = [Draft(brief.keywords)], Rows(writer.model)  # one row for each draft
        if brief.first_sentence:
            self.drafts = [self.drafts[0].extended(brief.first_sentence, 0)]
            opening += f"{self.prompt.sentence_cue(0, brief.keywords)} {brief.first_sentence}\n"
        self.unread = [writer.start, *self.vocabulary.encode(opening)]  # every row is still to read these

    def run(self) -> Writing:
        for index in range(len(self.drafts[0].sentences), SENTENCES):
            self._add_sentence(index)
        return Writing(self._title(), self.drafts[0].sentences, self.drafts[0].forced)

    def _within(self, items: Sequence[Item], budget: int) -> list[Item]:
        """Return the first items that fit so many tokens."""
        totals = itertools.accumulate(len(self.vocabulary.encode(f" {item},")) for item in items)
        return [item for item, total in zip(items, totals, strict=True) if total <= budget]

    def _cue(self, cues: list[str]) -> Tensor:
        scores = self.rows.feed([self.unread + self.vocabulary.encode(cue) for cue in cues])
        self.unread = [self.vocabulary.newline]
        return scores

    def _add_sentence(self, index: int) -> None:
        dues = [self.brief.plot[index - 1 : index] or draft.missing for draft in self.drafts]
        scores = self._cue([self.prompt.sentence_cue(index, self._within(due, CUE_TOKENS)) for due in dues])
        if not any(self._attempt(attempt, index, scores) for attempt in range(TRIES)):
            raise TalegraphError(f"the model wrote no acceptable sentence in {TRIES} tries: try another seed")

    def _attempt(self, attempt: int, index: int, scores: Tensor) -> bool:
        """Sample candidates for a sentence, and keep the best if any is acceptable."""
        allowed = may_be_missing(self.brief, index + 1)
        parents = [row % len(self.drafts) for row in range(max(self.width, RETRY_WIDTH) if attempt else self.width)]
        missing = [self.drafts[parent].missing for parent in parents]
        forcings = []
        if min(map(len, missing)) - allowed > (0 if attempt else UNAIDED):
            forcings = [Forcing(keywords, len(keywords) - allowed, self.vocabulary) for keywords in missing]
        longest = max((forcing.longest for forcing in forcings), default=SENTENCE_TOKENS)
        rows = self.rows.fork(parents)
        grown: dict[tuple[str, ...], tuple[float, int, Draft]] = {}
        lines = sample_lines(rows, scores[parents], self.vocabulary, self.generator, longest, forcings)
        for count, line in enumerate(lines, 1):
            parent = self.drafts[parents[line.row]]
            draft = parent.extended(line.text, line.likelihood, bool(forcings))
            if (
                len(draft.missing) <= allowed
                and line.text not in parent.sentences
                and self.shape.is_sentence(line.text)
            ):
                grown.setdefault(draft.sentences, (-rank(draft, self.brief), line.row, draft))
            if grown and count >= len(parents) * WAITED_FOR:
                break
        if best := sorted(grown.values())[: KEPT if index + 1 < SENTENCES else 1]:
            self.drafts, self.rows = [draft for _, _, draft in best], rows.fork([row for _, row, _ in best])
        return bool(best)

    def _title(self) -> str:
        scores, copies = self._cue([self.prompt.title_cue()]), [0] * TITLES
        lines = sample_lines(self.rows.fork(copies), scores[copies], self.vocabulary, self.generator, TITLE_TOKENS)
        titles = sorted((line.likelihood, line.text.rstrip(".")) for line in lines if self.shape.is_title(line.text))
        return title_case(titles[-1][1] if titles else (self.brief.keywords or ("A Story",))[0])
