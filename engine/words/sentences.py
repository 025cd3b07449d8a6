"""Where sentences end."""

import re

from ..data import word_list

_END = re.compile(r"""(\S*?)([.!?]+)(["”'’)]*)\s+(?=["“'‘(]?[^\W_])""")


def split_sentences(text: str) -> list[str]:
    """Return the sentences. "Mr. Smith", "3.5" and a stop inside quoted speech end none."""
    sentences, start = [], 0
    for end in _END.finditer(text):
        sentence = text[start : end.end()].strip()
        word = end[1].lstrip("\"“'‘(")
        is_initial = len(word) == 1 and word.isupper() and word != "I"
        is_short_form = (
            end[2] == "." and not end[3] and (is_initial or word.lower() in word_list("grammar", "abbreviations"))
        )
        if not (is_short_form or text[end.end()].islower() or has_open_quote(sentence)):
            sentences.append(sentence)
            start = end.end()
    return [*sentences, rest] if (rest := text[start:].strip()) else sentences


def has_open_quote(text: str) -> bool:
    """Return whether a quotation has begun and not ended."""
    return sum(text.count(mark) for mark in '"“”') % 2 == 1
