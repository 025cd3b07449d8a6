"""Which sentence of a story tells a triple."""

import re
from collections.abc import Sequence

from ..data import word_list
from ..triple import Triple
from ..words.beings import gender_of, kind_of
from ..words.lexicon import tokens
from ..words.mentions import mentions

NEGATION = re.compile(r"\b(not|never|no|cannot)\b|n['’]t\b", re.IGNORECASE)
CLAUSE_END = re.compile(r"[,;] (?:and|but|so|yet)\b|\b(?:but|because|although|until|when|while)\b|;")
PRONOUNS = {"female": {"she"}, "male": {"he"}, None: {"he", "she"}}


def find_sentence(triple: Triple, sentences: Sequence[str]) -> int | None:
    """Return the index of the first sentence with the triple's three parts and the same negation, or None.

    The subject stands before the verb, as itself or, once the story has named it, as a pronoun that fits it.
    """
    verbs = [word for word in tokens(triple.verb) if word != "not" and word not in word_list("grammar", "particles")]
    for index, sentence in enumerate(sentences):
        if triple.verb == "be" and triple.object and mentions(sentence, f"{triple.object} {triple.subject}"):
            return index  # "a new car" tells that the car is new
        for clause in CLAUSE_END.split(sentence):
            if not all(mentions(clause, part) for part in [*verbs, triple.object] if part):
                continue
            words = tokens(sentence[: sentence.index(clause) + len(clause)])
            at_verb = max(
                (at for at, word in enumerate(words) if verbs and mentions(word, verbs[0])), default=len(words)
            )
            same_negation = bool(NEGATION.search(clause)) == bool(NEGATION.search(triple.verb))
            if same_negation and _has_subject(triple.subject, words[:at_verb], sentences[:index]):
                return index
    return None


def _has_subject(subject: str, words: list[str], earlier: Sequence[str]) -> bool:
    if mentions(" ".join(words), subject.lower()):
        return True
    # "She" may stand for a cat, but more often for its owner.
    pronouns = {"they"} | (
        PRONOUNS[gender_of(subject)] if subject.istitle() or kind_of(subject) == "person" else {"it"}
    )
    return not pronouns.isdisjoint(words) and any(mentions(sentence, subject) for sentence in earlier)
