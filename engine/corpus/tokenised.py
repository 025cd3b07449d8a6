"""Text that was published cut into tokens, put back as people write it."""

import itertools
import re

from ..words.sentences import split_sentences

JOINS = {
    r" (n't|'(?:s|re|ve|ll|d|m))\b": r"\1",
    r" ?([’]) (s|t|re|ve|ll|d|m)\b": r"\1\2",
    r"\b(gon|wan) na\b": r"\1na",
    r"\b([Cc]an) not\b": r"\1not",
    r"``\s*": '"',
    r"\s*''": '"',
    r" ([.,!?;:%)”]+)(?!\w)": r"\1",
    r"([($“]) ": r"\1",
}


def untokenised(text: str) -> str:
    """Return "He didn't go." for "He did n't go ."."""
    for pattern, replacement in JOINS.items():
        text = re.sub(pattern, replacement, text)
    return text


def opening_sentences(story: str, count: int) -> list[str]:
    """Return the first sentences of a WritingPrompts story. A paragraph's end is a sentence's too."""
    paragraphs = (" ".join(each.split()) for each in re.split(r"<newline>|\n", story.replace("*", "")))
    sentences = (
        sentence for paragraph in paragraphs for sentence in split_sentences(untokenised(paragraph), in_speech=True)
    )
    return list(itertools.islice((each for each in sentences if any(map(str.isalnum, each))), count))
