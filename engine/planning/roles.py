"""Whether a term can play a role in a triple: actor, thing, place, action and so on."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from ..data import table, word_list
from ..triple import SOMEONE
from ..words.beings import kind_of
from ..words.lexicon import Part, lexicon
from .graph import Graph

ANYONE = frozenset({SOMEONE, "person", "people", "human", "somebody", "everyone", "you"})
LONGEST = 4  # words in a term


@dataclass(frozen=True)
class Term:
    """An end of an edge as a reading's template sees it. Only an action has a verb and an object."""

    text: str
    verb: str = ""
    object: str = ""

    def __str__(self) -> str:
        return self.text


def verb_lemma(word: str) -> str:
    """Return the base form of a word that is read as a verb."""
    return max(lexicon().lemmas(word), key=lambda lemma: lexicon().share(lemma, "verb"))


def take_on_trust(text: str, pos: str | None, role: str) -> Term:
    """Return the term in that role, unjudged."""
    first, _, rest = text.partition(" ")
    return Term(text, verb_lemma(first), rest) if role in {"action", "verb"} else Term(text)


class Roles:
    """Judges terms by their part of speech and their WordNet class. `keywords` may be words that no story uses."""

    def __init__(self, graph: Graph, keywords: Collection[str]) -> None:
        self._graph = graph
        self._keywords = keywords
        self._nouns: dict[str, str | None] = {}

    def look_up(self, terms: Iterable[str], subjects: Iterable[str]) -> None:
        """Fetch in one query the classes of those terms that may be nouns, and of events' subjects."""
        nouns = {*filter(None, map(self._noun, terms)), *(each.lower() for each in set(subjects) - ANYONE)}
        self._graph.classes(set(map(lexicon().base_form, nouns)))

    def wordnet_class(self, term: str) -> str | None:
        base = lexicon().base_form(term)
        return self._graph.classes([base])[base]

    def can_act(self, noun: str) -> bool:
        if noun in ANYONE or kind_of(noun) != "thing":
            return True
        return self.wordnet_class(noun.lower()) in table("relations")["classes"]["actor"]

    def cast(self, text: str, pos: str | None, role: str) -> Term | None:
        """Return the term in that role, or None if it cannot play it. `pos` is the source's tag, if it gave one."""
        if role in {"action", "verb"}:
            action = self._action(text) if pos in (None, "v") else None
            return action if action and (role == "action" or " " not in text) else None
        if role == "quality":
            return Term(text) if pos in (None, "a", "s") and self._is(text, "adjective", 0.5) else None
        if text in ANYONE:
            return Term(SOMEONE) if role == "actor" else None
        noun = self._noun(text) if pos in (None, "n") else None
        if noun is None or role == "noun":
            return Term(noun) if noun else None
        if role == "actor":
            return Term(noun) if self.can_act(noun) else None
        found = self.wordnet_class(noun)
        fits = found in table("relations")["classes"][role] if found else role != "feeling" and not self.can_act(noun)
        return Term(noun) if fits else None

    def _is(self, word: str, part: Part, share: float) -> bool:
        return lexicon().share(word, part) >= share or (word in self._keywords and not lexicon().knows(word))

    def _noun(self, text: str) -> str | None:
        if text not in self._nouns:
            self._nouns[text] = self._as_noun(text)
        return self._nouns[text]

    def _as_noun(self, text: str) -> str | None:
        words = [word for word in text.split() if word not in word_list("grammar", "determiners")]
        if not 1 <= len(words) <= 2 and text not in self._keywords:
            return None
        noun = lexicon().base_form(" ".join(words))
        if text in self._keywords and (len(words) > 1 or self._is(text, "name", 0.5)):
            return text
        # Of phrases, only the compounds that stories use: the crowd's are often garbled.
        return noun if self._is(noun, "noun", 0.35) and noun not in word_list("grammar", "function_words") else None

    def _action(self, text: str) -> Term | None:
        """Return "sleep in" and "sun" for "sleeping in the sun"."""
        first, *rest = text.split()
        verb = verb_lemma(first)
        if (
            len(rest) >= LONGEST
            or not self._is(verb, "verb", 0.1)
            or (rest and self._noun(text) and text not in self._keywords)
        ):
            return None
        while rest and rest[0] in word_list("grammar", "particles"):
            verb += f" {rest.pop(0)}"
        if not rest:
            return None if verb in word_list("grammar", "light_verbs") else Term(text, verb)
        thing = " ".join(rest)
        is_state = verb in word_list("grammar", "linking_verbs") and self._is(thing, "adjective", 0.5)
        noun = thing if is_state else self._noun(thing)
        return Term(text, verb, noun) if noun else None
