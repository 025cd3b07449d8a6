"""A blind sheet: stories in a random order with nothing to tell their writers, and a key that is kept apart."""

import csv
import hashlib
import json
import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from kg_loader.durable import replacing
from kg_loader.errors import InputError
from kg_loader.sheets import inert

from .cases import Case
from .samples import MASK, Sample, read_samples, words

FORMAT = 1  # of the key
SHEET, KEY = "sheet.csv", "key.json"
COLUMNS = ["id", "story", "other story", "coherence", "creativity", "better"]
PEOPLE = 20  # stories of theirs in a sheet
STAND_INS = {"male": "tom", "female": "anna", "neutral": "sam"}  # for a mask whose name is not known
RUBRIC = [
    "Rate each single story from 1 to 5 for coherence and for creativity. Length and capitals earn nothing.",
    "Coherence 5: the events follow from each other and it ends. 4: one small oddity or loose end.",
    "3: one clear slip or loosely joined events. 2: several slips or contradictions or repeats. 1: nonsense.",
    "Creativity 5: a fresh idea that is well used. 3: some detail or turn that you did not expect. 1: wholly stock.",
    "Where a row has two stories: which is the better story? Write 1 or 2 or tie under better.",
]

Named = tuple[str, Sample]  # a story with its row of the table


def write_sheet(
    folder: Path, cases: Sequence[Case], files: Sequence[Path], pairs: Sequence[Sequence[Path]], seed: int
) -> Path:
    """Write the sheet and its key. It has every system's story for each case, some references, and the other files."""
    singles = [(_label(name, each), _unmasked(each, case)) for case in cases for name, each in case.outputs.items()]
    singles += [("people", case.original) for case in cases[:PEOPLE]]
    singles += [story for path in files for story in _read(path)]
    couples = [couple for first, second in pairs for couple in _paired(first, second)]
    # One writer in lower case would stand out.
    is_lower = any(all(each.text.islower() for own, each in singles if own == name) for name in dict(singles))
    rng, rows, key = random.Random(seed), list[list[str]](), {}
    for group in ([[story] for story in singles], couples):
        for stories in rng.sample(group, len(group)):
            names = [name for name, _ in stories]
            shown = rng.sample(stories, len(stories))
            texts = [inert(each.text.lower() if is_lower else each.text) for _, each in shown]
            # With its text in it, an id from another sheet is not taken for one of this sheet's.
            row_id = f"s{len(rows) + 1}-{hashlib.sha256(repr(texts).encode()).hexdigest()[:3]}"
            rows.append([row_id, *texts, *[""] * (len(COLUMNS) - 1 - len(texts))])
            key[row_id] = {"systems": names, "swapped": shown[0] is not stories[0]}
    _save(folder, [*([line] for line in RUBRIC), COLUMNS, *rows], key)
    return folder / SHEET


def _save(folder: Path, rows: list[list[str]], key: Mapping[str, object]) -> None:
    """A sheet that is there may be half filled in, so it is never replaced."""
    record = {"format": FORMAT, "rows": key}
    if (folder / SHEET).exists() or (folder / KEY).exists():
        if not (folder / KEY).exists() or (folder / KEY).read_text(encoding="utf-8") != json.dumps(record):
            raise InputError(f"{folder} holds another sheet: move {SHEET} and {KEY} away, or give another folder")
        if (folder / SHEET).exists():
            return
    with replacing(folder / KEY) as draft:
        draft.write_text(json.dumps(record), encoding="utf-8")
    with replacing(folder / SHEET) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(rows)


def _read(path: Path) -> list[Named]:
    return [(_label(path.name.partition(".")[0], each), _unmasked(each)) for each in read_samples(path)]


def _label(name: str, sample: Sample) -> str:
    return name if sample.model in {"", name} else f"{name} ({sample.model})"


def _paired(first: Path, second: Path) -> list[list[Named]]:
    """Return the stories of two files that have the same keywords, or else the same first sentence."""

    def request(story: Named) -> tuple[str, ...]:
        return story[1].keywords or tuple(words(story[1].sentences[0]))

    waiting = defaultdict(list)
    for story in _read(second):
        waiting[request(story)].append(story)
    if couples := [[story, waiting[request(story)].pop(0)] for story in _read(first) if waiting[request(story)]]:
        return couples
    raise InputError(f"{first} and {second} share no keywords or first sentence: pair files told from the same input")


def _unmasked(sample: Sample, case: Case | None = None) -> Sample:
    masks = reversed((case.masks or {}).items()) if case else ()
    names = STAND_INS | {mask.strip("[]").lower(): name.lower() for name, mask in masks}
    return Sample(
        tuple(MASK.sub(lambda mask: names[mask[1].lower()], text) for text in sample.sentences), sample.keywords
    )
