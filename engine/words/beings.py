"""Which words name people and animals."""

from typing import Literal

from ..data import word_list

Kind = Literal["person", "animal", "thing"]
Gender = Literal["female", "male"]
GENDERS: tuple[Gender, ...] = ("female", "male")


def gender_of(word: str) -> Gender | None:
    """Return the gender of a noun or given name that has one: "sister" and "Tina" are female."""
    for gender in GENDERS:
        if word.lower() in word_list("beings", gender) or word in word_list("beings", f"{gender}_names"):
            return gender
    return None


def is_given_name(word: str) -> bool:
    """Return whether the word, with its capital, is a common given name."""
    return any(word in word_list("beings", f"{gender}_names") for gender in GENDERS)


def kind_of(noun: str) -> Kind:
    """Return what a singular noun or a given name stands for."""
    lower = noun.lower()
    if gender_of(noun) or lower in word_list("beings", "person") or lower in word_list("beings", "group"):
        return "person"
    return "animal" if lower in word_list("beings", "animal") else "thing"
