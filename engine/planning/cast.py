"""Who a plan is about."""

import dataclasses
import random
from collections.abc import Collection, Sequence
from typing import get_args

from ..data import word_list
from ..triple import SOMEONE, Step, Triple
from ..words.beings import gender_of
from ..words.blocklist import Blocklist
from ..words.keywords import Keyword, understand
from .facts import Fact
from .plan import Origin, PlannedTriple


def cast_of(
    keywords: Sequence[Keyword],
    given: Sequence[Triple],
    entities: Collection[Keyword],
    rng: random.Random,
    blocklist: Blocklist,
) -> str:
    """Return the character: the first name among the keywords, else the one in the user's triples, else a new one."""
    subjects, things = understand([triple.subject for triple in given]), {each.concept for each in entities}
    names = [each.form for each in (*keywords, *subjects) if each.is_name]
    if names := names + [each.form for each in subjects if each.form.istitle() and each.concept not in things]:
        return names[0]
    words = {word for text in (*(each.concept for each in keywords), *map(str, given)) for word in text.split()}
    is_woman = not word_list("beings", "female_events").isdisjoint(words)
    names = [name for name in sorted(word_list("beings", "cast")) if not is_woman or gender_of(name) == "female"]
    return rng.choice([name for name in names if not blocklist.find(name)] or [SOMEONE])


def suits(fact: Fact, character: str) -> bool:
    """Return whether the character can take part in it."""
    return gender_of(character) != "male" or word_list("beings", "female_events").isdisjoint(fact.terms)


def named(facts: Sequence[Fact], keywords: Sequence[Keyword], character: str) -> tuple[PlannedTriple, ...]:
    """Return the triples in story order, with the character's name and the user's capitals and accents."""
    names = {each.concept: each.form for each in keywords if not (each.form.islower() and each.form.isascii())}
    names[SOMEONE] = character
    triples = []
    for fact in sorted(facts, key=lambda fact: (get_args(Step).index(fact.triples[0].step), fact.position)):
        origin: Origin = "match" if len(fact.covers(each.concept for each in keywords)) > 1 else "enrichment"
        for triple in fact.triples:
            subject, thing = (names.get(part, part) for part in (triple.subject, triple.object))
            spelt = dataclasses.replace(triple, subject=subject, object=thing, origin=origin)
            triples.append(triple if triple.origin == "user" else spelt)
    return tuple(triples)
