"""Measures the ranker against people: python -m benchmarks.ranking DATA --model gpt2 [--fit]

Story Cloze and OpenMEVA are each shuffled once. --fit prints weights fitted to their first halves, and the figures are
from their second halves.
"""

import argparse
import csv
import json
import random
import re
from pathlib import Path

import numpy as np

from talegraph import Storyteller
from talegraph.corpus.tokenised import untokenised
from talegraph.decoding.jobs import run_jobs
from talegraph.realizing.faults import WEIGHTS, faults
from talegraph.realizing.rereading import Rereading
from talegraph.words.sentences import split_sentences

NAMES = {"[MALE]": "Tom", "[FEMALE]": "Anna", "[NEUTRAL]": "Sam"}


def read_cloze(path: Path) -> list[list[list[str]]]:
    """Return for each story the choices for each sentence: the last has two, the right one first."""
    stories = []
    for row in csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()):
        endings = [row[f"RandomFifthSentenceQuiz{number}"] for number in (1, 2)]
        starts = [[row[f"InputSentence{number}"]] for number in range(1, 5)]
        stories.append([*starts, endings if row["AnswerRightEnding"] == "1" else endings[::-1]])
    return stories


def read_meva(path: Path) -> list[list[tuple[list[list[str]], float]]]:
    """Return for each prompt its stories, with the mean of their ratings."""
    return [
        [
            ([[each] for each in as_written(f"{case['prompt']} {story['text']}")], float(np.mean(story["score"])))
            for story in case["gen"].values()
        ]
        for case in json.loads(path.read_bytes()).values()
    ]


def as_written(text: str) -> list[str]:
    """Return the sentences with capitals, and names for their masks."""
    text = re.sub(r"\[[A-Z]+\]", lambda mask: NAMES.get(mask[0], "Sam"), text.replace("n ' t", "n't"))
    text = re.sub(r"\bi\b", "I", untokenised(re.sub(r"' (s|re|ve|ll|d|m)\b", r"'\1", text)))
    return split_sentences(re.sub(r"(^|[.!?] )[a-z]", lambda start: start[0].upper(), text))


def features(writer, story: list[list[str]]):
    """A job that returns, for each sentence but the first, each choice's likelihood and faults."""
    rereading, rows = Rereading(writer, story[0][0], len(story)), []
    for index, choices in enumerate(story[1:], 1):
        earlier, likelihoods = [each[0] for each in story[:index]], (yield from rereading.likelihoods(index, choices))
        rereading.keep(0)
        pairs = zip(likelihoods, choices, strict=True)
        rows.append(np.array([[own, *(-value for value in faults(text, earlier).values())] for own, text in pairs]))
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", required=True)
    parser.add_argument("--count", type=int, default=200, help="stories of each kind")
    parser.add_argument("--fit", action="store_true")
    arguments = parser.parse_args()

    def part(items):
        return random.Random(0).sample(items, len(items))[0 if arguments.fit else len(items) // 2 :][: len(items) // 2]

    cloze = part(read_cloze(arguments.data / "stories/story-cloze-val-2016.csv"))[: arguments.count]
    prompts = part(read_meva(arguments.data / "ratings/openmeva-mans-roc.json"))
    rated = [each for stories in prompts for each in stories if len(each[0]) > 1][: arguments.count]
    with Storyteller(model=arguments.model) as teller:
        jobs = (features(teller.pipeline.writer, story) for story in [*cloze, *(story for story, _ in rated)])
        read = list(run_jobs(jobs))
    gaps = np.array([rows[-1][0] - rows[-1][1] for rows in read[: len(cloze)]])
    means = np.array([np.concatenate(rows).mean(0) for rows in read[len(cloze) :]])
    ratings = np.array([rating for _, rating in rated])
    trials = {"likelihood alone": np.eye(len(WEIGHTS) + 1)[0], "the ranker": np.array([1, *WEIGHTS.values()])}
    if arguments.fit:
        better, worse = np.nonzero(ratings[:, None] - ratings > 1)
        drawn = np.random.default_rng(0).choice(len(better), 3 * len(gaps))
        pairs = np.concatenate([gaps, means[better[drawn]] - means[worse[drawn]]])
        weights = np.linalg.lstsq(pairs, np.ones(len(pairs)))[0]  # the better of a pair should lead by one
        trials["fitted"] = weights / weights[0]
        print(dict(zip(WEIGHTS, trials["fitted"][1:].round(2).tolist(), strict=True)))
    for name, weights in trials.items():
        accuracy, correlation = (gaps @ weights > 0).mean(), np.corrcoef(means @ weights, ratings)[0, 1]
        print(f"{name}: Story Cloze {accuracy:.1%} of {len(gaps)}, OpenMEVA r = {correlation:.2f} over {len(means)}")


if __name__ == "__main__":
    main()
