"""Whether a sampled line can stand as a sentence or a title."""

import re
from collections.abc import Sequence

from ..data import word_list
from ..words.blocklist import Blocklist
from ..words.sentences import split_sentences

SENTENCE = re.compile(r"""["“]?\w\S* \S+ .*[.!?]["”]?""")
RUN_ON = re.compile(r"[a-z][.!?][A-Z]|\.\.|…")
TITLE = re.compile(r"\w[\w '’,&.!?-]*")


class Shape:
    """The checks for one story. `markers` are the prompt's own labels."""

    def __init__(self, keywords: Sequence[str], markers: re.Pattern[str], blocklist: Blocklist) -> None:
        self._signed = [keyword for keyword in keywords if not keyword.replace(" ", "").isalnum()]
        self._markers = markers
        self._blocklist = blocklist

    def is_sentence(self, text: str) -> bool:
        """Return whether the text is one clean sentence, and the next would count as another."""
        own = text
        for keyword in self._signed:  # their signs are not the sentence's punctuation, but for a last stop
            own = own.replace(keyword.removesuffix("."), "U.S" if keyword.endswith(".") else "Word")
        if not SENTENCE.fullmatch(own) or RUN_ON.search(own) or own.count("(") != own.count(")"):
            return False
        # A name may come next, and after "Main St." or "an A." it would read as the same sentence.
        stands_alone = split_sentences(f"It ended. {own} Tom left.")[1:-1] == [own]
        return stands_alone and not self._markers.search(own) and self._is_clean(text)

    def is_title(self, text: str) -> bool:
        return bool(TITLE.fullmatch(text)) and self._is_clean(text)

    def _is_clean(self, text: str) -> bool:
        return "\ufffd" not in text and not self._blocklist.find(text)


def title_case(title: str) -> str:
    """Return "Beth's Nap in the Sun" for "Beth's nap in the sun"."""
    small = word_list("grammar", "function_words")
    return " ".join(
        word if at and word in small else word[0].upper() + word[1:] for at, word in enumerate(title.split())
    )
