"""Chooses among facts, one at a time, each in the light of those chosen before."""

import hashlib
import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..data import word_list
from .facts import Fact
from .fit import fit

FIT = 2.0
NEW_KEYWORD = 0.9  # for each further keyword that a fact brings in
OLD_KEYWORD = 0.6  # for each tie to a keyword that is in already
ADDED_WORD = 0.12  # every word that the user did not ask for is more for the realizer to fit in
ADDED_ACTOR = 0.6
REPEATED_VERB = 0.6
CHANCE = 0.13  # the scale of the noise by which seeds differ


class _Candidate(NamedTuple):
    """A fact with the part of its score that no other choice changes."""

    fact: Fact
    texts: tuple[str, ...]
    covered: frozenset[str]
    added: frozenset[str]
    merit: float


class Choice:
    """The facts chosen so far."""

    def __init__(self, concepts: Sequence[str], seed: int, given: Iterable[Fact], denied: set[str]) -> None:
        self.facts = list(given)
        self._concepts = frozenset(concepts)
        self._seed = seed
        self._denied = denied

    def length(self) -> int:
        """Return the number of triples."""
        return sum(len(fact.triples) for fact in self.facts)

    def uncovered(self) -> frozenset[str]:
        """Return the keywords that no chosen fact holds."""
        return self._concepts.difference(*(fact.covers(self._concepts) for fact in self.facts))

    def cover(self, facts: Iterable[Fact]) -> None:
        """Add the best facts until none is left that brings in a keyword."""
        pool = [self._candidate(fact) for fact in facts]
        while pool:
            uncovered = self.uncovered()
            pool = [candidate for candidate in pool if candidate.covered & uncovered]
            if not self._add_best(pool, -math.inf):
                return

    def extend(self, facts: Iterable[Fact], floor: float) -> bool:
        """Add the best fact if it scores above `floor`, and return whether it did."""
        return self._add_best([self._candidate(fact) for fact in facts], floor)

    def _candidate(self, fact: Fact) -> _Candidate:
        covered, texts = fact.covers(self._concepts), tuple(str(triple).lower() for triple in fact.triples)
        added = frozenset(fact.terms) - self._concepts - word_list("grammar", "light_verbs")
        # Gumbel noise that depends on the fact alone, so that the order of a store's rows changes nothing.
        digest = hashlib.blake2b(f"{self._seed} {texts}".encode(), digest_size=4).digest()
        noise = -math.log(-math.log((int.from_bytes(digest) + 0.5) / 2**32))
        merit = fact.worth + FIT * fit(added, covered, self._concepts - covered) + CHANCE * noise
        return _Candidate(fact, texts, covered, added, merit)

    def _add_best(self, pool: list[_Candidate], floor: float) -> bool:
        triples = [triple for fact in self.facts for triple in fact.triples]
        taken = self._denied | {str(triple).lower() for triple in triples}
        verbs = {triple.verb.split()[at] for triple in triples for at in (0, -1)} - {"be"}
        planned, uncovered = {term for fact in self.facts for term in fact.terms}, self.uncovered()

        def score(candidate: _Candidate) -> tuple[float, int, tuple[str, ...], str]:
            own, fresh = candidate.fact.triples, candidate.added - planned
            value = candidate.merit - ADDED_WORD * len(fresh)
            if new := len(candidate.covered & uncovered):
                value += NEW_KEYWORD * (new - 1) + OLD_KEYWORD * (len(candidate.covered) - new)
            value -= ADDED_ACTOR * any(triple.verb != "be" and triple.subject.lower() in fresh for triple in own)
            value -= REPEATED_VERB * any(triple.verb.split()[0] in verbs for triple in own)
            return round(value, 6), len(own[0].edges), candidate.texts, own[0].edges[0].id

        best = max((candidate for candidate in pool if taken.isdisjoint(candidate.texts)), key=score, default=None)
        if best is None or score(best)[0] <= floor:
            return False
        self.facts.append(best.fact)
        return True
