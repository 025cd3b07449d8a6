"""Each measure is a function of counts summed over stories, so that a bootstrap only reweighs the stories."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 1000

Counts = NDArray[np.float64]
Words = Sequence[str]


class Score(NamedTuple):
    """A value with its 95% interval."""

    value: float
    low: float
    high: float


def share(counts: Sequence[tuple[float, float]], scale: float = 100) -> Score | None:
    """Return the sum of the parts over the sum of the wholes, or None if there is no whole."""
    if not any(whole for _, whole in counts):
        return None
    return _bootstrap(np.array(counts, float), lambda sums: scale * sums[0] / np.maximum(sums[1], 1))


def bleu(stories: Sequence[Words], references: Sequence[Words], order: int) -> Score:
    """Return corpus BLEU up to n-grams of that order, with equal weights, the brevity penalty and no smoothing."""
    counts = []
    for story, reference in zip(stories, references, strict=True):
        grams = [(ngrams(story, n), ngrams(reference, n)) for n in range(1, order + 1)]
        matches = [(own & wanted).total() for own, wanted in grams]
        counts.append([len(story), len(reference), *matches, *(own.total() for own, _ in grams)])

    def measure(sums: Counts) -> Counts:
        brevity = np.exp(np.minimum(1 - sums[1] / np.maximum(sums[0], 1), 0))
        precisions = sums[2 : 2 + order] / np.maximum(sums[2 + order :], 1)
        value: Counts = 100 * brevity * precisions.prod(0) ** (1 / order)
        return value

    return _bootstrap(np.array(counts, float), measure)


def distinct(stories: Sequence[Words], order: int = 4) -> Score | None:
    """Return the percentage of all n-grams that are different.

    A resample holds stories twice, which would halve their worth. So the interval resamples what each story alone
    adds to the set, and is centred on the value.
    """
    grams = [ngrams(story, order) for story in stories]
    holders = Counter(gram for own in grams for gram in own)
    if not (alone := share([(sum(holders[gram] == 1 for gram in own), own.total()) for own in grams])):
        return None
    value = 100 * len(holders) / sum(own.total() for own in grams)
    return Score(value, max(value + alone.low - alone.value, 0), min(value + alone.high - alone.value, 100))


def repetition(stories: Sequence[Words], order: int = 4) -> Score | None:
    """Return the percentage of stories that hold some n-gram twice."""
    return share([(max(ngrams(story, order).values(), default=0) > 1, 1) for story in stories])


def ngrams(words: Words, order: int) -> Counter[tuple[str, ...]]:
    """Return how often each run of so many words occurs."""
    return Counter(zip(*(words[start:] for start in range(order)), strict=False))


def _bootstrap(counts: Counts, measure: Callable[[Counts], Counts]) -> Score:
    """`counts` is (stories, kinds), and `measure` takes (kinds, resamples)."""
    rng = np.random.default_rng(0)
    counts = counts[np.lexsort(counts.T)]  # so that the order of a file does not move the interval
    sums = np.stack([counts[rng.integers(len(counts), size=len(counts))].sum(0) for _ in range(RESAMPLES)], 1)
    low, high = np.percentile(measure(sums), [2.5, 97.5])
    return Score(float(measure(counts.sum(0)[:, None])[0]), float(low), float(high))
