"""What a realizer is asked to write."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..triple import Triple

SENTENCES = 5  # unless the user asks for another length


@dataclass(frozen=True)
class Brief:
    """Keywords with triples, keywords alone, or a kept first sentence with one event for each sentence after it."""

    keywords: tuple[str, ...] = ()
    triples: tuple[Triple, ...] = ()
    character: str = ""
    length: int = SENTENCES
    kept: Mapping[int, str] = field(default_factory=dict)  # sentences that stand already, by index
    plot: tuple[str, ...] = ()
    fixed: frozenset[str] = frozenset()  # the plot's events that the user chose
