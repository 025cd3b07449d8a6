"""Writes a story sentence by sentence: many candidates for each, of which the best few go on."""

import dataclasses
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import torch
from torch import Tensor

from kg_loader.errors import InputError, StoryError

from ..decoding.decoder import Decoder
from ..decoding.forcing import Forcing
from ..decoding.sampling import Line, Sampler
from ..decoding.tree import Branch, Job, Tree
from ..decoding.vocabulary import Vocabulary
from ..decoding.weights import load_tuned
from ..words.blocklist import Blocklist
from . import ranking
from .brief import SENTENCES, Brief
from .ranking import Draft, may_be_missing, rank
from .realizer import Realizer
from .rereading import Rereading
from .shape import Shape, title_case
from .steering import Steering
from .telling import NEGATION, event_words, keeps_negation

KEPT = 3  # drafts that go on after each sentence; a plot leaves so little choice that one does
REREAD = 4  # of the best candidates for a plot's sentence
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
KEYWORD_TOKENS = 300  # and as many for a first sentence

Item = TypeVar("Item")
_Candidate = tuple[float, Branch, Draft]  # the first is minus its rank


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
        self.decoder = Decoder(*load_tuned(realizer.base, realizer.adapter, device))
        self.vocabulary = Vocabulary(self.decoder.tokenizer, self.decoder.model.config.vocab_size)

    def write(self, brief: Brief, seed: int, drafts: int, blocklist: Blocklist) -> Job[Writing]:
        """Return a story with every keyword, choosing each sentence from `drafts` candidates."""
        return _Search(self, brief, seed, drafts, blocklist).run()


class _Search:
    def __init__(self, writer: Writer, brief: Brief, seed: int, width: int, blocklist: Blocklist) -> None:
        self.prompt, self.vocabulary = writer.prompt, writer.vocabulary
        self.brief, self.width = brief, width
        self.shape = Shape([*brief.keywords, *brief.fixed], self.prompt.markers, blocklist)
        self.sampler = Sampler(self.vocabulary, torch.Generator().manual_seed(seed))
        if (length := len(self.vocabulary.encode(" ".join([*brief.keywords, *brief.fixed])))) > KEYWORD_TOKENS:
            what = "events" if brief.fixed else "keywords"
            raise InputError(f"the {what} are {length} tokens long: shorten them to {KEYWORD_TOKENS}")
        shown = dataclasses.replace(brief, triples=tuple(self._within(brief.triples, PLAN_TOKENS)))
        self.tree = Tree(writer.decoder.read)
        self.drafts, self.branches = [Draft(brief.keywords)], list[Branch]([()])  # one branch for each draft
        self.unread = writer.decoder.start + self.vocabulary.encode(self.prompt.opening(shown))  # by every branch
        self.rereading: Rereading | None = None
        if brief.first_sentence:
            self.drafts = [self.drafts[0].extended(brief.first_sentence, 0)]
            given = self.vocabulary.encode(f"{self.prompt.sentence_cue(0, brief.keywords)} {brief.first_sentence}")
            given[KEYWORD_TOKENS:] = [self.vocabulary.end]
            self.unread += given
            if brief.plot:
                plain = writer.decoder.start + self.vocabulary.encode(self.prompt.opening(Brief())) + given
                self.rereading = Rereading(Tree(writer.decoder.read), self.vocabulary, plain)

    def run(self) -> Job[Writing]:
        for index in range(len(self.drafts[0].sentences), SENTENCES):
            yield from self._add_sentence(index)
        return Writing((yield from self._title()), self.drafts[0].sentences, self.drafts[0].forced)

    def _within(self, items: Sequence[Item], budget: int) -> list[Item]:
        """Return the first items that fit so many tokens."""
        totals = itertools.accumulate(len(self.vocabulary.encode(f" {item},")) for item in items)
        return [item for item, total in zip(items, totals, strict=True) if total <= budget]

    def _cue(self, cues: list[str]) -> Job[tuple[list[Branch], Tensor]]:
        chunks = [self.unread + self.vocabulary.encode(cue) for cue in cues]
        self.unread = [self.vocabulary.end]
        return self.tree.feed(self.branches, chunks)

    def _add_sentence(self, index: int) -> Job[None]:
        event = self.brief.plot[index - 1 : index]
        owed = next(iter(self.brief.fixed.intersection(event)), "")  # the user's own event is owed, as a keyword is
        dues = [self._within(event or draft.missing, CUE_TOKENS) for draft in self.drafts]
        start = yield from self._cue([self.prompt.sentence_cue(index, due) for due in dues])
        for attempt in range(TRIES):
            if owed:
                words = ("not",) * bool(attempt and NEGATION.search(owed)) + event_words(owed)
                self.drafts = [dataclasses.replace(draft, missing=words) for draft in self.drafts]
            if (yield from self._attempt(attempt, index, start, owed)):
                return
        raise StoryError(f"the model wrote no acceptable sentence in {TRIES} tries: try another seed")

    def _attempt(self, attempt: int, index: int, start: tuple[list[Branch], Tensor], owed: str) -> Job[bool]:
        """Sample candidates for a sentence, and keep the best if any is acceptable."""
        allowed = may_be_missing(self.brief, index + 1)
        parents = [row % len(self.drafts) for row in range(max(self.width, RETRY_WIDTH) if attempt else self.width)]
        missing = [self.drafts[parent].missing for parent in parents]
        unaided = 0 if attempt else len(missing[0]) if owed else UNAIDED
        forcings = []
        if min(map(len, missing)) - allowed > unaided:
            forcings = [Forcing(keywords, len(keywords) - allowed, self.vocabulary) for keywords in missing]
        longest = max((forcing.longest for forcing in forcings), default=SENTENCE_TOKENS * (1 + bool(attempt)))
        grown: dict[tuple[str, ...], _Candidate] = {}
        ended = itertools.count(1)

        def consider(line: Line) -> bool:
            parent = self.drafts[line.parent]
            draft = parent.extended(line.text, line.likelihood, bool(forcings))
            is_in_time = len(draft.missing) <= allowed and (not owed or keeps_negation(owed, line.text))
            if is_in_time and line.text not in parent.sentences and self.shape.is_sentence(line.text):
                grown.setdefault(draft.sentences, (-rank(draft, self.brief), line.branch, draft))
            return next(ended) >= len(parents) * (1 if self.brief.first_sentence else WAITED_FOR) and bool(grown)

        sampler = self.sampler
        if self.brief.first_sentence and self.width > 1:
            sampler = dataclasses.replace(sampler, penalties=Steering(self.drafts[0].sentences, self.vocabulary))
        yield from sampler.lines(self.tree, start, parents, longest, forcings, consider)
        best = sorted(grown.values())
        if self.rereading and best and self.width > 1:
            best = yield from self._reread(self.rereading, index, best[:REREAD])
        if best := best[: 1 if self.brief.first_sentence or index + 1 == SENTENCES else KEPT]:
            self.drafts, self.branches = [draft for *_, draft in best], self.tree.prune([each for _, each, _ in best])
        return bool(best)

    def _reread(self, rereading: Rereading, index: int, best: list[_Candidate]) -> Job[list[_Candidate]]:
        sentences = [draft.sentences[-1] for *_, draft in best]
        likelihoods = yield from rereading.likelihoods(self.prompt.sentence_cue(index, ()), sentences)
        chosen = min(range(len(best)), key=lambda at: best[at][0] - ranking.REREAD * likelihoods[at])
        rereading.keep(chosen)
        return [best[chosen]]

    def _title(self) -> Job[str]:
        start = yield from self._cue([self.prompt.title_cue()])
        lines = yield from self.sampler.lines(self.tree, start, [0] * TITLES, TITLE_TOKENS)
        titles = sorted((line.likelihood, line.text.rstrip(".")) for line in lines if self.shape.is_title(line.text))
        return title_case(titles[-1][1] if titles else (self.brief.keywords or ("A Story",))[0])
