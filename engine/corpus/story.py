"""A story that a person wrote."""

from dataclasses import dataclass


@dataclass(frozen=True)
class WrittenStory:
    """The title is empty where the file gives none."""

    title: str
    sentences: tuple[str, ...]
