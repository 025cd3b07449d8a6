"""Writes a story sentence by sentence: many candidates for each, of which the best few go on."""

import dataclasses
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from kg_loader.errors import InputError, StoryError

from ..decoding.forcing import Forcing
from ..decoding.sampling import Line, Sampler
from ..decoding.tree import Branch, Job, Scores
from ..words.blocklist import Blocklist
from ..words.mentions import mentions
from .brief import Brief
from .ranking import Draft, may_be_missing, rank
from .shape import Shape, title_case
from .writer import Writer

KEPT = 3  # drafts that go on after each sentence, or one for every four candidates if that is fewer
TRIES = 8  # for one sentence; each after the first forces whatever keywords are due
RETRY_WIDTH = 4
WARMER = 0.25  # the temperature rises by this at each of the last tries, or a cool model would repeat its mistake
TITLES = range(2, 5)
# In tokens. Together they keep five sentences within 1,024 positions.
SENTENCE_TOKENS = 24  # twice that when it is tried again
PROSE_TOKENS = 36
TITLE_TOKENS = 10
CUE_TOKENS = 48
PLAN_TOKENS = 120
KEYWORD_TOKENS = 300

Item = TypeVar("Item")


@dataclass(frozen=True)
class Writing:
    """A title and its sentences."""

    title: str
    sentences: tuple[str, ...]
    forced: tuple[str, ...]


class Candidate(NamedTuple):
    """They sort with the best first."""

    cost: float
    branch: Branch
    last: int  # the token that ended its sentence, which the branch lacks
    draft: Draft


@dataclass
class Search:
    """One story from keywords. `width` is how many candidates each sentence has."""

    writer: Writer
    brief: Brief
    seed: int
    width: int
    blocklist: Blocklist

    waited_for = 0.75  # the share of the candidates; the longest are seldom the best
    # Keywords due in one sentence, after a cue or in prose. A model seldom fits in more, so those are forced at once.
    unaided = (2, 4)

    def __post_init__(self) -> None:
        brief, self.prompt, self.vocabulary = self.brief, self.writer.prompt, self.writer.vocabulary
        self.shape = Shape(brief.keywords, self.prompt.markers, self.blocklist)
        self.sampler = Sampler(
            self.vocabulary, np.random.default_rng(self.seed), self.writer.temperature, self.prompt.is_prose
        )
        self.check_length("keywords", brief.keywords)
        shown = dataclasses.replace(brief, triples=tuple(self._within(brief.triples, PLAN_TOKENS)))
        self.tree, stem, unread = self.writer.begin(shown)
        missing = (word for word in brief.keywords if not any(mentions(text, word) for text in brief.kept.values()))
        self.drafts, self.branches, self.unread = [Draft(tuple(missing))], [stem], [unread]  # one of each for a draft

    def run(self, watch: Callable[[tuple[str, ...]], None] | None = None) -> Job[Writing]:
        """Return the best story. `watch` is shown the best draft after each sentence."""
        for index in range(self.brief.length):
            if index in self.brief.kept:
                self._keep_sentence(index)
            else:
                yield from self._add_sentence(index)
            if watch:
                watch(self.drafts[0].sentences)
        return Writing((yield from self._title()), self.drafts[0].sentences, self.drafts[0].forced)

    def check_length(self, what: str, texts: Sequence[str]) -> None:
        """Refuse texts that would crowd the story out of the model's positions."""
        if (length := len(self.vocabulary.encode(" ".join(texts)))) > KEYWORD_TOKENS:
            raise InputError(f"the {what} are {length} tokens long: shorten them to {KEYWORD_TOKENS}")

    def due(self, index: int, draft: Draft) -> Sequence[str]:
        """Return what the cue of a sentence shows. Prose is interrupted only for keywords that are late."""
        if not self.prompt.is_prose:
            return draft.missing
        is_near_end = index + 2 >= self.brief.length and len(draft.missing) <= 2  # so that the ending is free of them
        return draft.missing[: max(len(draft.missing) - may_be_missing(self.brief, index + 1) * (not is_near_end), 0)]

    def begin(self, index: int, attempt: int) -> Sampler:
        """Return what samples this try at a sentence."""
        return self.sampler

    def judge(self, draft: Draft) -> float | None:
        """Return the rank of a draft whose last sentence is well formed, or None to drop it."""
        return rank(draft, self.brief)

    def choose(self, index: int, candidates: list[Candidate]) -> Job[list[Candidate]]:
        """Return those of the sorted candidates that go on."""
        yield from ()
        return candidates[: max(min(KEPT, self.width // 4), 1) if index + 1 < self.brief.length else 1]

    def _within(self, items: Sequence[Item], budget: int) -> list[Item]:
        """Return the first items that fit so many tokens."""
        totals = itertools.accumulate(len(self.vocabulary.encode(f" {item},")) for item in items)
        return [item for item, total in zip(items, totals, strict=True) if total <= budget]

    def _cue(self, cues: list[list[int]]) -> Job[tuple[list[Branch], Scores]]:
        return self.tree.feed(self.branches, [unread + cue for unread, cue in zip(self.unread, cues, strict=True)])

    def _keep_sentence(self, index: int) -> None:
        """Only the best draft goes on."""
        sentence, self.branches = self.brief.kept[index], self.branches[:1]
        self.drafts = [self.drafts[0].extended(sentence, 0)]
        self.unread = [self.unread[0] + self.writer.cue(index, self.brief.length, ()) + self.writer.line(sentence)]

    def _add_sentence(self, index: int) -> Job[None]:
        dues = [self._within(self.due(index, draft), CUE_TOKENS) for draft in self.drafts]
        start = yield from self._cue([self.writer.cue(index, self.brief.length, due) for due in dues])
        for attempt in range(TRIES):
            if candidates := (yield from self._attempt(attempt, index, start)):
                best = yield from self.choose(index, candidates)
                self.drafts, self.unread = [each.draft for each in best], [[each.last] for each in best]
                self.branches = self.tree.prune([each.branch for each in best])
                return
            start = self.tree.prune(start[0]), start[1]
        raise StoryError(f"the model wrote no acceptable sentence in {TRIES} tries: try another seed")

    def _attempt(self, attempt: int, index: int, start: tuple[list[Branch], Scores]) -> Job[list[Candidate]]:
        """Sample a sentence many times, and return the acceptable ones."""
        sampler, allowed = self.begin(index, attempt), may_be_missing(self.brief, index + 1)
        sampler = dataclasses.replace(sampler, temperature=sampler.temperature + WARMER * max(attempt - 3, 0))
        parents = [row % len(self.drafts) for row in range(max(self.width, RETRY_WIDTH) if attempt else self.width)]
        missing = [self.drafts[parent].missing for parent in parents]
        forcings = []
        if min(map(len, missing)) - allowed > (0 if attempt else self.unaided[self.prompt.is_prose]):
            forcings = [Forcing(keywords, len(keywords) - allowed, self.vocabulary) for keywords in missing]
        usual = PROSE_TOKENS if self.prompt.is_prose else SENTENCE_TOKENS
        longest = max((forcing.longest for forcing in forcings), default=2 * SENTENCE_TOKENS if attempt else usual)
        grown: dict[tuple[str, ...], Candidate] = {}
        ended = itertools.count(1)

        def consider(line: Line) -> bool:
            parent = self.drafts[line.parent]
            draft = parent.extended(line.text, line.likelihood, bool(forcings))
            is_due = len(draft.missing) <= allowed and line.text not in (*parent.sentences, *self.brief.kept.values())
            if is_due and self.shape.is_sentence(line.text) and (score := self.judge(draft)) is not None:
                grown.setdefault(draft.sentences, Candidate(-score, line.branch, line.last, draft))
            return next(ended) >= len(parents) * self.waited_for and bool(grown)

        yield from sampler.lines(self.tree, start, parents, longest, forcings, consider)
        return sorted(grown.values())

    def _title(self) -> Job[str]:
        start = yield from self._cue([self.vocabulary.encode(self.prompt.title_cue())])
        sampler, titles = dataclasses.replace(self.sampler, is_prose=False), list[tuple[float, str]]()
        count = min(max(self.width, TITLES[0]), TITLES[-1])

        def consider(line: Line) -> bool:
            if self.shape.is_title(bare := line.text.strip('"“”* ')):
                titles.append((line.likelihood, bare.rstrip(".")))
            return 2 * len(titles) >= count

        yield from sampler.lines(self.tree, start, [0] * count, TITLE_TOKENS, is_enough=consider)
        return title_case(max(titles)[1] if titles else (self.brief.keywords or ("A Story",))[0])
