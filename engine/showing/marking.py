"""Sentences with their keywords marked."""

import itertools
from collections.abc import Sequence
from html import escape

from ..words.keywords import understand
from ..words.mentions import spans


def marked(sentence: str, keywords: Sequence[str]) -> str:
    """Return the sentence as HTML, with each use of a keyword in a <mark>."""
    inside = {at for word in understand(keywords) for span in spans(sentence, word.form) for at in range(*span)}
    runs = itertools.groupby(enumerate(sentence), lambda sign: sign[0] in inside)
    texts = ((is_marked, escape("".join(sign for _, sign in run))) for is_marked, run in runs)
    return "".join(f"<mark>{text}</mark>" if is_marked else text for is_marked, text in texts)
