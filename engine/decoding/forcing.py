"""Makes a sentence use keywords that the model passed over, each where the model finds it likeliest."""

import math
from collections.abc import Sequence

from ..words.lexicon import lexicon
from ..words.mentions import mentions
from .tree import Scores
from .vocabulary import Vocabulary

PRESSURE = 0.9  # added to a keyword's log probability for each token written without one
TAIL = 12  # tokens that may follow the last keyword
LONGEST_WAIT = 30  # tokens; by then the pressure outweighs any other word


class Forcing:
    """Steers one line: plain words only, no stop before `count` of the keywords are in, and one stop at the end."""

    def __init__(self, keywords: Sequence[str], count: int, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._spellings = {
            keyword: [vocabulary.encode(f" {form}") for form in lexicon().inflections(keyword)] for keyword in keywords
        }
        self.owed = count
        self._waited = 0
        self._queue: list[int] = []
        self._after_keyword = False
        self.longest = count * (LONGEST_WAIT + max(len(each[0]) for each in self._spellings.values())) + TAIL + 3

    def steer(self, scores: Scores, written: list[int]) -> None:
        """Change the scores of the line's next token in place."""
        vocabulary = self._vocabulary
        if written and not self._queue:
            self._notice(written)
        if self._queue:
            scores.fill(-math.inf)
            scores[self._queue.pop(0)] = 0
            return
        starts = sorted({spelling[0] for spellings in self._spellings.values() for spelling in spellings})
        kept = starts if self.owed and written else [] if self.owed else [vocabulary.full_stop]
        saved = scores[kept] + (PRESSURE * self._waited if self.owed else 0)
        scores += vocabulary.not_plain
        if self._after_keyword or not written:
            scores += vocabulary.inside_word  # or "cat" could grow into "category"
        scores[kept] = saved
        self._waited += 1

    def _notice(self, written: list[int]) -> None:
        """Take account of the last token: a keyword ended or begun, or the stop."""
        text = self._vocabulary.decode(written)
        used = [keyword for keyword in self._spellings if mentions(text, keyword)]
        self._after_keyword = bool(used)
        if used and self.owed:
            self._spellings = {keyword: each for keyword, each in self._spellings.items() if keyword not in used}
            self.owed, self._waited = max(self.owed - len(used), 0), 0
        elif self.owed:
            begun = (spelling for each in self._spellings.values() for spelling in each if spelling[0] == written[-1])
            self._queue = list(next(begun, [0])[1:])
        elif written[-1] == self._vocabulary.full_stop:
            self._queue = [self._vocabulary.end]
        elif self._waited >= TAIL:
            self._queue = [self._vocabulary.full_stop]
