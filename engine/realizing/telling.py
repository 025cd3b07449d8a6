"""Whether a story tells its triples and events."""

import re
from collections.abc import Sequence

from ..data import word_list
from ..triple import Triple
from ..words.beings import gender_of, kind_of
from ..words.lexicon import tokens, whole_words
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


def event_words(event: str) -> tuple[str, ...]:
    """Return the words that a sentence needs in order to tell an event, but for a negation."""
    words = (word.removesuffix("'s") for word in whole_words(event) if not NEGATION.search(word))
    return tuple(dict.fromkeys(word for word in words if word.lower() not in word_list("grammar", "function_words")))


def keeps_negation(event: str, sentence: str) -> bool:
    """Return whether the clause that has most of the event's words is negated just if the event is."""
    clause = max(CLAUSE_END.split(sentence), key=lambda part: sum(mentions(part, word) for word in event_words(event)))
    return bool(NEGATION.search(clause)) == bool(NEGATION.search(event))


def event_told(event: str, sentence: str) -> float:
    """Return the share of the event's words that the sentence has, or 0 if it says the opposite."""
    found = [mentions(sentence, word) for word in event_words(event)] or [True]
    return sum(found) / len(found) * keeps_negation(event, sentence)


def _has_subject(subject: str, words: list[str], earlier: Sequence[str]) -> bool:
    if mentions(" ".join(words), subject.lower()):
        return True
    # "She" may stand for a cat, but more often for its owner.
    pronouns = {"they"} | (
        PRONOUNS[gender_of(subject)] if subject.istitle() or kind_of(subject) == "person" else {"it"}
    )
    return not pronouns.isdisjoint(words) and any(mentions(sentence, subject) for sentence in earlier)
