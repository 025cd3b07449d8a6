"""What a realizer is asked to write."""

from dataclasses import dataclass

from ..triple import Triple

SENTENCES = 5


@dataclass(frozen=True)
class Brief:
    """Keywords with triples, keywords alone, or a first sentence with one event for each sentence after it."""

    keywords: tuple[str, ...] = ()
    triples: tuple[Triple, ...] = ()
    first_sentence: str = ""
    plot: tuple[str, ...] = ()
    fixed: frozenset[str] = frozenset()  # the plot's events that the user chose
