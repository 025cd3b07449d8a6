"""Chooses among facts, one at a time, each in the light of those chosen before."""

import math
import random
from collections.abc import Iterable, Sequence

from ..data import word_list
from .facts import Fact
from .fit import fit

FIT = 2.0
NEW_KEYWORD = 0.9  # for each further keyword that a fact brings in
OLD_KEYWORD = 0.6  # for each tie to a keyword that is in already
ADDED_WORD = 0.08  # every word that the user did not ask for is more for the realizer to fit in
ADDED_ACTOR = 0.6
REPEATED_VERB = 0.6
CHANCE = 0.13  # the scale of the noise by which seeds differ


class Choice:
    """The facts chosen so far."""

    def __init__(self, concepts: Sequence[str], seed: int, given: Iterable[Fact], denied: set[str]) -> None:
        self.facts = list(given)
        self._concepts = frozenset(concepts)
        self._seed = seed
        self._denied = denied

    def uncovered(self) -> frozenset[str]:
        """Return the keywords that no chosen fact holds."""
        return self._concepts.difference(*(fact.covers(self._concepts) for fact in self.facts))

    def cover(self, candidates: Iterable[Fact]) -> None:
        """Add the best facts until none is left that brings in a keyword."""
        pool = [(fact, fact.covers(self._concepts)) for fact in candidates]
        while uncovered := self.uncovered():
            pool = [(fact, covered) for fact, covered in pool if covered & uncovered]
            if not self.add_best(fact for fact, _ in pool):
                return

    def add_best(self, candidates: Iterable[Fact], floor: float = -math.inf) -> bool:
        """Add the best fact if it scores above `floor`, and return whether it did."""
        triples = [triple for fact in self.facts for triple in fact.triples]
        taken = self._denied | {str(triple) for triple in triples}
        verbs = {triple.verb.split()[-1] for triple in triples} | {triple.verb.split()[0] for triple in triples}
        planned, uncovered = {term for fact in self.facts for term in fact.terms}, self.uncovered()

        def score(fact: Fact) -> tuple[float, int, str]:
            covered = fact.covers(self._concepts)
            added = [term for term in fact.terms if term not in self._concepts]
            fresh = [term for term in added if term not in planned and term not in word_list("grammar", "light_verbs")]
            value = fact.worth + FIT * fit(added, covered, self._concepts - covered) - ADDED_WORD * len(fresh)
            value += NEW_KEYWORD * max(len(covered & uncovered) - 1, 0) + OLD_KEYWORD * len(covered - uncovered) * bool(
                covered & uncovered
            )
            value -= ADDED_ACTOR * any(t.verb != "be" and t.subject.lower() in fresh for t in fact.triples)
            value -= REPEATED_VERB * any(triple.verb.split()[0] in verbs - {"be"} for triple in fact.triples)
            text = "; ".join(map(str, fact.triples))
            # Gumbel noise that depends on the fact alone, so that the order of a store's rows changes nothing.
            noise = -math.log(-math.log(random.Random(f"{self._seed} {text}").uniform(1e-9, 1 - 1e-9)))
            return round(value + CHANCE * noise, 6), len(fact.triples[0].edges), text + fact.triples[0].edges[0].id

        scored = [(score(fact), fact) for fact in candidates if taken.isdisjoint(map(str, fact.triples))]
        best = max(scored, key=lambda pair: pair[0], default=None)
        if best is None or best[0][0] <= floor:
            return False
        self.facts.append(best[1])
        return True
