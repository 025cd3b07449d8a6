"""Writes a story sentence by sentence: many candidates for each, of which the best few go on."""

import re
from dataclasses import dataclass

import torch
from torch import Tensor

from kg_loader.errors import TalegraphError

from ..words.safety import Blocklist
from ..words.sentences import split_sentences
from .brief import SENTENCES, Brief
from .forcing import Forcing
from .ranking import Draft, may_be_missing, rank
from .realizer import Realizer
from .rows import Rows
from .sampling import Line, sample_lines
from .vocabulary import Vocabulary
from .weights import load_realizer, start_token

KEPT = 3  # drafts that go on after each sentence
SENTENCE_TOKENS = 28
TITLE_TOKENS = 8
TITLES = 4
TRIES = 8  # for one sentence; all but the first force keywords, if any are due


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
        self.brief, self.width, self.blocklist = brief, width, blocklist
        self.generator = torch.Generator().manual_seed(seed)
        # One row for each draft, and the tokens that each is still to read.
        self.drafts, self.rows = [Draft(brief.keywords)], Rows(writer.model)
        self.unread = [writer.start, *self.vocabulary.encode(self.prompt.opening(brief))]
        if brief.first_sentence:
            self.drafts = [self.drafts[0].extended(brief.first_sentence, 0)]
            self.unread += self.vocabulary.encode(
                f"{self.prompt.sentence_cue(0, brief.keywords)} {brief.first_sentence}\n"
            )

    def run(self) -> Writing:
        for index in range(len(self.drafts[0].sentences), SENTENCES):
            self._add_sentence(index)
        return Writing(self._title(), self.drafts[0].sentences, self.drafts[0].forced)

    def _cue(self, cues: list[str]) -> Tensor:
        scores = self.rows.feed([self.unread + self.vocabulary.encode(cue) for cue in cues])
        self.unread = [self.vocabulary.newline]
        return scores

    def _add_sentence(self, index: int) -> None:
        event = self.brief.plot[index - 1 : index]
        scores = self._cue([self.prompt.sentence_cue(index, event or draft.missing) for draft in self.drafts])
        allowed = may_be_missing(self.brief, index + 1)
        parents = [row % len(self.drafts) for row in range(self.width)]
        owed = [len(self.drafts[parent].missing) - allowed for parent in parents]
        for attempt in range(TRIES):
            forcings = []
            if attempt and min(owed) > 0:
                forcings = [
                    Forcing(self.drafts[parent].missing, count, self.vocabulary)
                    for parent, count in zip(parents, owed, strict=True)
                ]
            longest = max((forcing.longest for forcing in forcings), default=SENTENCE_TOKENS + 8 * attempt)
            rows = self.rows.fork(parents)
            lines = sample_lines(rows, scores[parents], self.vocabulary, self.generator, longest, forcings)
            grown: dict[tuple[str, ...], tuple[Draft, Line]] = {}
            for line in lines:
                draft = self.drafts[parents[line.row]].extended(line.text, line.likelihood, bool(forcings))
                if (
                    len(draft.missing) <= allowed
                    and line.text not in draft.sentences[:-1]
                    and self._is_sentence(line.text)
                ):
                    grown.setdefault(draft.sentences, (draft, line))
            if grown:
                best = sorted(grown.values(), key=lambda pair: -rank(pair[0], self.brief))[
                    : KEPT if index + 1 < SENTENCES else 1
                ]
                self.drafts, self.rows = [draft for draft, _ in best], rows.fork([line.row for _, line in best])
                return
            del rows
        raise TalegraphError(
            f"the model wrote no acceptable sentence in {TRIES} tries: try another seed or more drafts"
        )

    def _is_sentence(self, text: str) -> bool:
        """Return whether the text is one clean sentence, such that the next would count as another."""
        own = text
        for keyword in self.brief.keywords:
            if not keyword.replace(" ", "").isalnum():  # its signs are not the sentence's punctuation
                own = own.replace(keyword, "Word")
        is_whole = re.fullmatch(r"""["“]?\w.*\w.*[.!?]["”]?""", own) and split_sentences(f"So. {own} So.") == [
            "So.",
            own,
            "So.",
        ]
        return (
            bool(is_whole) and own.count("(") == own.count(")") and len(text.split()) >= 3 and self._is_clean(own, text)
        )

    def _is_clean(self, own: str, text: str) -> bool:
        return not (self.prompt.markers.search(own) or "\ufffd" in text or self.blocklist.find(text))

    def _title(self) -> str:
        scores = self._cue([self.prompt.title_cue()])
        lines = sample_lines(
            self.rows.fork([0] * TITLES), scores[[0] * TITLES], self.vocabulary, self.generator, TITLE_TOKENS
        )
        titles = [
            line
            for line in lines
            if re.fullmatch(r"\w[\w '’,&.!?-]*", line.text) and self._is_clean(line.text, line.text)
        ]
        fallback = (self.brief.keywords or ("A Story",))[0]
        title = max(titles, key=lambda line: line.likelihood).text.rstrip(".") if titles else fallback
        return " ".join(
            word[0].upper() + word[1:] if not at or len(word) > 3 else word for at, word in enumerate(title.split())
        )
