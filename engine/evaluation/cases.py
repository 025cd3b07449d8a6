"""Reference stories, each joined to what the other files wrote from its first sentence."""

import dataclasses
import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kg_loader.errors import InputError

from ..words.beings import gender_of
from ..words.lexicon import lexicon
from .samples import MASK, Sample, read_samples, spelt_words, words

HUMAN = "human.txt"  # beside published outputs with masked names, the references as they were masked
NAME = re.compile(r"(?<![\[\w])[A-Z]\w*")
POSSESSIVE = "'s"
SAME_STORY = 0.8  # the share of a masked story's words that its original has


@dataclass(frozen=True)
class Case:
    """`reference` is the story as it is scored, which has `masks` for its names if the other files have."""

    original: Sample
    reference: Sample
    masks: dict[str, str] | None = None
    outputs: dict[str, Sample] = field(default_factory=dict)  # by system

    @property
    def id(self) -> str:
        return hashlib.sha256(self.original.text.encode(errors="replace")).hexdigest()[:16]

    def words(self, text: str) -> list[str]:
        """Return the words that are scored, with names masked if its reference's are."""
        if self.masks is None:
            return words(text)
        plain = set(words(self.reference.text))
        masks = {name: _mask_of(name) for name in NAME.findall(text) if name.lower() not in plain} | self.masks
        return words(NAME.sub(lambda name: masks.get(name[0], name[0]), text))


def join_files(references: Path, others: Sequence[Path]) -> list[Case]:
    """Return the references that every other file has a story for. A folder stands for its text files."""
    paths = [file for path in others for file in _files(path)]
    names = [path.name.partition(".")[0] for path in paths]
    names = [str(path) if names.count(name) > 1 else name for name, path in zip(names, paths, strict=True)]
    files = dict(zip(names, map(read_samples, paths), strict=True))
    cases = [Case(sample, sample) for sample in read_samples(references)]
    masked = [path for path, name in zip(paths, names, strict=True) if is_masked(files[name])]
    if masked and not is_masked(case.original for case in cases):
        if not (human := masked[0].with_name(HUMAN)).exists():
            raise InputError(f"{masked[0]} has masks such as [MALE]: put the references masked alike in {human}")
        cases = _masked(cases, read_samples(human))
    for name, samples in files.items():
        if not (cases := _joined(cases, name, samples)):
            raise InputError(f"{name} shares no first sentence with the other files: score it by itself")
    return cases


def is_masked(samples: Iterable[Sample]) -> bool:
    """Return whether the stories have masks for names."""
    return any(MASK.search(sample.text) for sample in samples)


def _files(path: Path) -> list[Path]:
    files = [file for file in sorted(path.glob("*.txt")) if file.name != HUMAN] if path.is_dir() else [path]
    if not files:
        raise InputError(f"{path} holds no .txt file: name the files of stories")
    return files


def _joined(cases: list[Case], name: str, samples: list[Sample]) -> list[Case]:
    """Stories that share a first sentence are paired in their order."""
    by_opening = defaultdict(list)
    for sample in samples:
        by_opening[tuple(words(sample.sentences[0]))].append(sample)
    joined = []
    for case in cases:
        as_masked, as_written = (
            by_opening[tuple(words(each.sentences[0]))] for each in (case.reference, case.original)
        )
        if waiting := as_masked or as_written:
            joined.append(dataclasses.replace(case, outputs={**case.outputs, name: waiting.pop(0)}))
    return joined


def _masked(cases: list[Case], masked: list[Sample]) -> list[Case]:
    """Return the cases that the masked stories were made from, each once, in the order of those."""
    vocabularies = [set(words(case.original.text)) for case in cases]
    found: dict[int, Case] = {}
    for sample in masked:
        plain = set(words(MASK.sub("", sample.text))) - {"s"}
        shared, best = max((len(plain & vocabulary), row) for row, vocabulary in enumerate(vocabularies))
        if shared >= SAME_STORY * len(plain):
            found.setdefault(best, Case(cases[best].original, sample, _masks(cases[best].original, sample)))
    return list(found.values())


def _mask_of(word: str) -> str:
    return f"[{gender_of(word) or 'neutral'}]" if lexicon().is_person(word) else word


def _masks(original: Sample, masked: Sample) -> dict[str, str]:
    """Return the mask of each name, as far as the two stories run alike."""
    masks: dict[str, str] = {}
    for name, word in zip(spelt_words(original.text), spelt_words(masked.text), strict=False):
        if mask := MASK.match(f"[{word[1:].removesuffix(POSSESSIVE)}]"):
            masks.setdefault(name.removesuffix(POSSESSIVE), mask[0])
        elif name.lower() != word.lower():
            break
    return masks
