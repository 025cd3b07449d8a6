"""One event a sentence, as Ma et al. define it: the root, its object and the words between."""

from spacy.tokens import Doc, Token

from .phrases import children
from .triples import OBJECTS, PREDICATES


def extract_event(sentence: Doc) -> str | None:
    """Return the sentence's event, or None where it has no verb.

    "Tom went to the store." gives "go to the store". Negation is kept, or the event would say the opposite.
    """
    root = next((word for word in sentence if word.dep_ == "ROOT" and word.pos_ in {"VERB", "AUX"}), None)
    if root is None:
        return None
    between = sentence[root.i + 1 : _end(root).i + 1]
    words = "".join(word.text_with_ws for word in between if word.dep_ != "neg" or word.head != root).strip()
    verb = f"be {root.lower_}" if children(root, {"auxpass"}) else root.lemma_.lower()
    return f"{'not ' if children(root, {'neg'}) else ''}{verb} {words}".strip()


def opening_event(sentence: Doc) -> str:
    """Return the event of a first sentence. One with no verb stands for itself: "a cold night" for "A cold night."."""
    return extract_event(sentence) or " ".join(word.lower_ for word in sentence if not word.is_punct)


def _end(head: Token) -> Token:
    """Return the last word of the event: the nearest thing to an object that the verb has."""
    for deps in (OBJECTS | PREDICATES | {"pobj"}, {"xcomp"}, {"prep", "agent", "pcomp"}, {"ccomp"}, {"prt", "advmod"}):
        for child in children(head, deps):
            if child.i > head.i:
                return _end(child) if child.dep_ in {"xcomp", "prep", "agent", "pcomp", "ccomp"} else child
    return head
