"""How many stories have each run of words."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from ..words.phrases import MIN_STORIES, phrase_keys, phrase_words


def mine_phrases(stories: Iterable[str], path: Path) -> None:
    """Write the file that `words.phrases` reads."""
    found = np.fromiter((key for story in stories for key in {*phrase_keys(phrase_words(story))}), np.uint32)
    keys, counts = np.unique(found, return_counts=True)
    np.savez_compressed(path, keys=keys[counts >= MIN_STORIES], stories=counts[counts >= MIN_STORIES].astype(np.int32))
