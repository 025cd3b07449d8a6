"""The subject-verb-object triple: all that passes between the graph and a model."""

from dataclasses import dataclass
from typing import Literal

SOMEONE = "someone"  # the subject of an event that any person might take part in
Step = Literal["setting", "goal", "obstacle", "outcome"]  # of a plot, in their order


@dataclass(frozen=True)
class Triple:
    """The verb is in its base form, with its negation and particles: ("Tom", "not go to", "store").

    The object is empty where the verb takes none.
    """

    subject: str
    verb: str
    object: str = ""

    def __str__(self) -> str:
        return f"{self.subject} {self.verb} {self.object}".rstrip()
