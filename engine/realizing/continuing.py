"""The search for the sentences after a given one. A plot leaves so little choice that one draft goes on."""

import dataclasses
import sys
from collections.abc import Sequence

from ..decoding.sampling import Sampler
from ..decoding.tree import Job
from ..words.keywords import understand
from ..words.phrases import LENGTH, phrase_keys, phrase_words, staleness
from .ranking import Draft
from .rereading import Rereading
from .search import Candidate, Search
from .steering import Steering, usual_length, word_uses
from .telling import NEGATION, event_told, event_words, keeps_negation

REREAD = 4  # of the best candidates, whose likelihood with the plot hidden is added to their rank
# In units of the mean log probability of one sentence's tokens.
EVENT = 0.6  # for telling its event
STALE = 0.1  # times its `staleness`
THIN = 0.2  # for each word short of the usual length
SAID = 2.0  # for each run of four words that the story has already
WORN = 0.12  # for each word that it uses a third time, twice that for a fourth, and so on
SAME_START = 0.15  # for each earlier sentence that starts with the same word


class ContinuingSearch(Search):
    """With a width of 1, or in prose, it gives the model's own sample: nothing is steered or reread."""

    waited_for = 1.0
    unaided = (sys.maxsize, sys.maxsize)  # the cue shows the whole event, and the model nearly always tells it

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check_length("events", sorted(self.brief.fixed))
        self._is_steered = self.width > 1 and not self.prompt.is_prose
        self._rereading = Rereading(self.writer, self.brief.kept[0], self.brief.length)

    def due(self, index: int, draft: Draft) -> Sequence[str]:
        return [event] if (event := self._event(index)) else []

    def begin(self, index: int, attempt: int) -> Sampler:
        (draft,) = self.drafts
        if (event := self._event(index)) in self.brief.fixed:  # the user's own words are owed, as keywords are
            words = ["not"] * bool(attempt and NEGATION.search(event)) + [
                each.form for each in understand(event_words(event))
            ]
            self.drafts = [dataclasses.replace(draft, missing=tuple(words))]
        steering = Steering(draft.sentences, self.vocabulary) if self._is_steered else None
        return dataclasses.replace(self.sampler, penalties=steering)

    def judge(self, draft: Draft) -> float | None:
        event = self._event(len(draft.sentences) - 1)
        if event in self.brief.fixed and not keeps_negation(event, draft.sentences[-1]):
            return None
        told = event_told(event, draft.sentences[-1]) if event else 0
        return draft.quality + EVENT * told - _dullness(draft.sentences)

    def choose(self, index: int, candidates: list[Candidate]) -> Job[list[Candidate]]:
        if not self.brief.plot or not self._is_steered:
            return candidates[:1]
        sentences = [each.draft.sentences[-1] for each in candidates[:REREAD]]
        likelihoods = yield from self._rereading.likelihoods(index, sentences)
        chosen = min(range(len(sentences)), key=lambda at: candidates[at].cost - likelihoods[at])
        self._rereading.keep(chosen)
        return [candidates[chosen]]

    def _event(self, index: int) -> str:
        """Return the event that a sentence should tell. In prose, only the user's own are more than ideas."""
        event = self.brief.plot[index - 1] if self.brief.plot else ""
        return event if event in self.brief.fixed or not self.prompt.is_prose else ""


def _dullness(sentences: tuple[str, ...]) -> float:
    """Return what the last sentence loses by the faults that `Steering` only makes less likely."""
    *earlier, words = map(phrase_words, sentences)
    before = [word for sentence in earlier for word in sentence]
    runs = [*before[1 - LENGTH :], *words]
    said = len({*phrase_keys(runs)} & {*phrase_keys(before)})
    same_start = sum(other.split()[0] == sentences[-1].split()[0] for other in sentences[1:-1])
    thin = max(usual_length(sentences[0]) - len(words), 0)
    used, uses = word_uses(before), word_uses([*before, *words])
    worn = sum(max(times - 1, 0) for word in uses for times in range(used[word], uses[word]))
    return WORN * worn + STALE * staleness(runs) + THIN * thin + SAID * said + SAME_START * same_start
