"""Prints a list to report on, for `talegraph eval`: python -m benchmarks.keyword_sets rocstories-dev.csv.gz SEED

Each line is a story with keywords: 3 to 5 of its own, or on every other line as many unrelated words. With a third
argument, a file of names, each has one of those and two or three of its own.
"""

import json
import random
import sys
from pathlib import Path
from typing import Any

from kg_loader.errors import InputError
from kg_loader.tally import Tally
from talegraph import Storyteller
from talegraph.corpus.files import read_stories

SETS = 100


def from_stories(path: Path, seed: int, names: list[str]) -> list[dict[str, Any]]:
    """Return stories with keywords. Those that Talegraph would refuse are passed over."""
    from talegraph.extraction.keywords import draw_keywords  # spaCy, only in the process that needs it

    rng = random.Random(seed)
    stories = rng.sample(list(read_stories([path], Tally())), 3 * SETS)
    rows = []
    with Storyteller() as teller:
        own = [draw_keywords(list(teller.pipeline.plotting.parser.pipe(each.sentences)), rng) for each in stories]
        pool = sorted({word for words in own[2 * SETS :] for word in words})
        for story, words in zip(stories[: 2 * SETS], own, strict=False):
            if names:
                words = [rng.choice(names), *words[: rng.randint(2, 3)]]
            elif len(rows) % 2:
                words = rng.sample(pool, len(words))
            try:
                teller.plan(words)
            except InputError:
                continue
            rows.append({"sentences": story.sentences, "keywords": words})
    return rows[:SETS]


def from_commongen(path: Path) -> list[list[str]]:
    """Return the concept sets without their part-of-speech tags."""
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [[concept.rpartition("_")[0] for concept in row["concept_set"]] for row in rows]


if __name__ == "__main__":
    listed = Path(sys.argv[3]).read_text(encoding="utf-8").splitlines() if sys.argv[3:] else []
    print(*map(json.dumps, from_stories(Path(sys.argv[1]), int(sys.argv[2]), listed)), sep="\n")
