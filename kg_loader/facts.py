"""Checks on a fact that a curator types, in a file or on the command line."""

import re

from .errors import InputError
from .model import LONGEST_NAME, Node, concept, normalise, split_camel_case

HEAVIEST = 1e6
# ConceptNet's relations, which have a meaning to the planner. Any other is the curator's own verb.
_KNOWN = """
Antonym AtLocation CapableOf Causes CausesDesire CreatedBy DefinedAs DerivedFrom DesireOf Desires DistinctFrom Entails
EtymologicallyDerivedFrom EtymologicallyRelatedTo FormOf HasA HasContext HasFirstSubevent HasLastSubevent
HasPrerequisite HasProperty HasSubevent InstanceOf IsA LocatedNear MadeOf MannerOf MotivatedByGoal NotCapableOf
NotDesires NotHasA NotHasProperty ObstructedBy PartOf ReceivesAction RelatedTo SimilarTo SymbolOf Synonym UsedFor
"""


def relation_key(relation: str) -> str:
    """Return what all spellings of a relation share: "capableof" for "capable_of" and "/r/CapableOf"."""
    return re.sub(r"[\W_]", "", relation.strip().removeprefix("/r/")).lower()


KNOWN_RELATIONS = {relation_key(relation): relation for relation in _KNOWN.split()}


def check_relation(typed: str) -> str:
    """Return ConceptNet's spelling of one of its relations, or else a verb in lower case: "lives in"."""
    _check_text(typed, "relation")
    return KNOWN_RELATIONS.get(relation_key(typed)) or normalise(split_camel_case(typed.strip().removeprefix("/r/")))


def check_term(typed: str) -> Node:
    """Return the concept of a word or phrase."""
    return concept(_check_text(typed, "term"))


def check_weight(weight: float) -> float:
    """Return the weight of a curator's edge."""
    if isinstance(weight, bool) or not isinstance(weight, int | float) or not 0 < weight <= HEAVIEST:
        raise InputError(f"the weight {weight!r} is out of range: give a number above 0, up to {HEAVIEST:,.0f}")
    return float(weight)


def _check_text(typed: str, what: str) -> str:
    if len(typed) > LONGEST_NAME:
        raise InputError(f"a {what} has {len(typed):,} characters: give at most {LONGEST_NAME}")
    if not any(map(str.isalnum, typed)):
        raise InputError(f"the {what} {typed.strip()!r} has no letter or digit: use words")
    if re.search(r"[\x00-\x08\x0e-\x1f\ud800-\udfff]", typed):
        raise InputError(f"the {what} {typed!a} holds a control character or broken UTF-8: type it again")
    return typed
