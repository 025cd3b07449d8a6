"""Which step of a plot a fact can be: the goal, the obstacle or the outcome."""

import dataclasses

from ..data import table, word_list
from ..triple import SOMEONE, Step, Triple
from .facts import Fact

UNSAID = 0.15  # what a goal loses by being an event that stories tell, and not one that they say is wanted
LATE = 0.45  # the earliest place in a story of an outcome


def as_step(fact: Fact, step: Step) -> Fact | None:
    """Return the fact as that step, or None if it cannot be one: "someone bake cake" gives "want to bake cake"."""
    triple, worth = fact.triples[0], fact.worth
    verbs = triple.verb.split()
    if len(fact.triples) > 1 or (verbs[-1] in word_list("plots", "incomplete") and fact.event):
        return None
    if (own := step_of(triple)) == "outcome" and not triple.object and verbs[0] not in word_list("plots", "complete"):
        return None
    if not triple.object and triple.subject == SOMEONE and verbs[-1] in word_list("plots", "transitive"):
        return None
    is_deed = own == "outcome" and verbs[0] not in word_list("plots", "unwilled") and "to" not in verbs[1:-1]
    if step == "goal" and is_deed and triple.subject == SOMEONE and triple.object and fact.event:
        triple, worth = dataclasses.replace(triple, verb=f"want to {triple.verb}"), worth - UNSAID
    elif own != step or (step == "outcome" and fact.event and (fact.position < LATE or not is_deed)):
        return None
    return dataclasses.replace(fact, triples=(dataclasses.replace(triple, step=step),), worth=worth)


def step_of(triple: Triple) -> Step:
    """Return the step that a triple is as it stands. Any deed counts as an outcome."""
    verbs = triple.verb.lower().split()
    if verbs[0] in word_list("plots", "wishing"):
        return "goal"
    is_trouble = not word_list("plots", "troubling").isdisjoint(verbs) or triple.verb in table("plots")["lacking"]
    if verbs[0] == "not" or is_trouble or triple.object.rpartition(" ")[2] in word_list("plots", "troubles"):
        return "obstacle"
    return "setting" if verbs[0] in {"be", "have"} or (verbs[0] != "get" and _is_state(verbs[0])) else "outcome"


def deed(triple: Triple) -> tuple[str, str]:
    """Return its last verb and its object, which "want to bake cake" shares with "bake cake"."""
    verbs = [word for word in triple.verb.split() if word not in word_list("grammar", "particles")]
    return verbs[-1] if verbs else triple.verb, triple.object


def _is_state(verb: str) -> bool:
    return verb not in {"go", "grow"} and verb in word_list("grammar", "linking_verbs")
