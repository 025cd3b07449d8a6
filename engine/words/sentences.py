"""Where sentences end."""

import re

from ..data import word_list

_END = re.compile(r"""(\S*?)([.!?]+)(["”'’)]*)\s+(?=["“'‘(]?[^\W_])""")


def split_sentences(text: str, in_speech: bool = False) -> list[str]:
    """Return the sentences. "Mr. Smith" and "3.5" end none, nor does a stop in quotes unless `in_speech`."""
    sentences, start = [], 0
    for end in _END.finditer(text):
        sentence = text[start : end.end()].strip()
        after = text[end.end() :]
        is_quoted = not in_speech and _has_open_quote(sentence)
        if not (after[0].islower() or is_quoted or (end[2] + end[3] == "." and _runs_on(end[1], after))):
            sentences.append(sentence)
            start = end.end()
    return [*sentences, rest] if (rest := text[start:].strip()) else sentences


def is_ended(text: str) -> bool:
    """Return whether a text that is being written has surely reached a sentence's end: not so at "Mr." or "3."."""
    is_closed = re.search(r"""(?:(?<!\d)\.|[!?]|\.["”])$""", text) is not None
    return is_closed and text in split_sentences(f"{text} Tom left.")


def closed(sentence: str) -> str:
    """Return the sentence with a full stop, if it ends in no sign that closes one."""
    return sentence if re.search(r"""[.!?…。！？:;,—–-]["”'’»)\]*]*$""", sentence) else f"{sentence}."  # noqa: RUF001


def _runs_on(word: str, after: str) -> bool:
    """Return whether a stop only shortens the word: it does in "J. Watson", but not in "an A. He was glad"."""
    word = word.lstrip("\"“'‘(")
    is_short = (len(word) == 1 and word.isupper() and word != "I") or word.lower() in word_list(
        "grammar", "abbreviations"
    )
    return is_short and re.split(r"[\s,'’]", after, maxsplit=1)[0].lower() not in word_list("grammar", "function_words")


def _has_open_quote(text: str) -> bool:
    """Return whether a quotation has begun and not ended."""
    return sum(text.count(mark) for mark in '"“”') % 2 == 1
