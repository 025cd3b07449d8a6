"""Ranks facts in the light of those chosen before."""

import hashlib
import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kg_loader.model import normalise

from ..data import word_list
from ..words.lexicon import lexicon
from .facts import Fact
from .fit import fit
from .steps import deed

FIT = 2.0
NEW_KEYWORD = 0.6  # for each keyword that a fact brings in
TIE = 0.5  # for being about something that the plan has already
FOLLOWS = 0.2  # for coming after one of its events in stories
ADDED_WORD = 0.12  # every word that the user did not ask for is more for the realizer to fit in
ADDED_ACTOR = 0.4
REPEATED_VERB = 0.6
ODD_SENSE = 0.8  # times the share of a keyword's uses that are of the other kind, verb or not
CHANCE = 0.13  # the scale of the noise by which seeds differ


class Option(NamedTuple):
    score: float
    fact: Fact


class Choice:
    """The facts chosen so far."""

    def __init__(self, concepts: Sequence[str], seed: int, denied: set[str]) -> None:
        self.facts: list[Fact] = []
        self._concepts = frozenset(concepts)
        self._seed = seed
        self._denied = denied

    def length(self) -> int:
        """Return the number of triples."""
        return sum(len(fact.triples) for fact in self.facts)

    def uncovered(self) -> frozenset[str]:
        """Return the keywords that no chosen fact holds."""
        return self._concepts.difference(*(fact.covers(self._concepts) for fact in self.facts))

    def extend(self, facts: Iterable[Fact], floor: float) -> bool:
        """Add the best fact if it scores above `floor`, and return whether it did."""
        best = self.ranked(facts, floor)[:1]
        self.facts += [option.fact for option in best]
        return bool(best)

    def ranked(self, facts: Iterable[Fact], floor: float) -> list[Option]:
        """Return those above `floor`, best first, that say something new and keep each keyword in one sense."""
        triples = [triple for fact in self.facts for triple in fact.triples]
        taken = self._denied | {str(triple).lower() for triple in triples}
        deeds = {(triple.subject, "not" in triple.verb.split(), *deed(triple)) for triple in triples}
        verbs = {deed(triple)[0] for triple in triples} - {"be"}
        things = {normalise(part) for triple in triples for part in (triple.subject, triple.object)}
        planned, uncovered = {term for fact in self.facts for term in fact.terms}, self.uncovered()
        senses = {word: is_verb for fact in self.facts for word, is_verb in self._senses(fact).items()}
        options: dict[tuple[str, ...], Option] = {}
        for fact in sorted(facts, key=lambda fact: (-len(fact.triples[0].edges), fact.triples[0].edges[0].id)):
            own, texts, used = fact.triples, tuple(str(each).lower() for each in fact.triples), self._senses(fact)
            is_said = any((each.subject, "not" in each.verb.split(), *deed(each)) in deeds for each in own)
            if (
                is_said
                or not taken.isdisjoint(texts)
                or any(senses.get(word, used[word]) != used[word] for word in used)
            ):
                continue
            covered = fact.covers(self._concepts)
            added = frozenset(fact.terms) - self._concepts - word_list("grammar", "light_verbs")
            fresh = added - planned
            score = fact.worth + FIT * fit(added, covered, self._concepts - covered) + CHANCE * self._noise(texts)
            score += NEW_KEYWORD * len(covered & uncovered) + TIE * (not things.isdisjoint(fact.terms))
            score += FOLLOWS * (own[0].edges[0].relation == "IsBefore") - ADDED_WORD * len(fresh)
            score -= ADDED_ACTOR * any(each.verb != "be" and each.subject.lower() in fresh for each in own)
            score -= REPEATED_VERB * any(deed(each)[0] in verbs for each in own)
            score -= ODD_SENSE * sum(_oddness(word, used[word]) for word in covered & uncovered)
            if score > (options[texts].score if texts in options else floor):
                options[texts] = Option(round(score, 6), fact)
        return [options[texts] for texts in sorted(options, key=lambda texts: (-options[texts].score, texts))]

    def _senses(self, fact: Fact) -> dict[str, bool]:
        """Return for each of its keywords whether it is a verb there."""
        things = {normalise(part) for triple in fact.triples for part in (triple.subject, triple.object)}
        return {word: word not in things for word in fact.covers(self._concepts)}

    def _noise(self, texts: tuple[str, ...]) -> float:
        """Return Gumbel noise that depends on the fact alone, so that the order of a store's rows changes nothing."""
        digest = hashlib.blake2b(f"{self._seed} {texts}".encode(), digest_size=4).digest()
        return -math.log(-math.log((int.from_bytes(digest) + 0.5) / 2**32))


def _oddness(word: str, is_verb: bool) -> float:
    share = lexicon().share(word, "verb")
    return max((1 - share if is_verb else share) - 0.5, 0) * 2 if lexicon().stories(word) else 0
