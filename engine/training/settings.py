"""What decides a training run."""

from dataclasses import dataclass

from kg_loader.errors import InputError

from ..plotting import prompt
from ..realizing.gpt2 import GPT2


@dataclass(frozen=True)
class Settings:
    """A run resumes only under the settings that began it."""

    base: str = ""  # by default GPT-2 medium, or BART base for a plotter
    plotter: bool = False  # it learns to write plots, not stories
    limit: int | None = None  # stories to learn from, titled ones first; None takes all
    epochs: int = 1  # each draws new briefs
    batch_size: int = 8
    learning_rate: float = 1e-3  # at its peak
    rank: int = 16
    seed: int = 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "base", self.base or (prompt.BASE if self.plotter else GPT2.base))
        for name in ("limit", "epochs", "batch_size", "learning_rate", "rank"):
            if (value := getattr(self, name)) is not None and not value > 0:
                raise InputError(f"the {name.replace('_', ' ')} is {value}: give a number above 0")
