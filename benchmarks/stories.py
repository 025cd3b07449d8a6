"""Tells a story for each keyword set, and reports the guarantees, the graph's support, time and memory.

python -m benchmarks.stories --dev rocstories-dev.csv.gz --commongen commongen-lite.jsonl --output stories.jsonl
"""

import argparse
import json
import multiprocessing
import random
import resource
import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tqdm import tqdm

from talegraph import Story, Storyteller
from talegraph.request import MAX_KEYWORDS
from talegraph.words.keywords import understand
from talegraph.words.mentions import mentions
from talegraph.words.sentences import split_sentences

from .keyword_sets import from_commongen, from_stories

LISTS = ["dev", "commongen", "twelve"]


def summarise(stories: list[Story], seconds: list[float]) -> dict[str, float]:
    """Return the figures for one list of keyword sets."""
    keywords = [(story, keyword.form) for story in stories for keyword in understand(story.keywords)]
    triples = [triple for story in stories for triple in story.triples]
    unsupported = sum("no graph support" in note for story in stories for note in story.notes)
    shares = {
        "keywords used": statistics.mean(mentions(story.text, keyword) for story, keyword in keywords),
        "five sentences": statistics.mean(len(split_sentences(story.text)) == 5 for story in stories),
        "stories with a forced keyword": statistics.mean(bool(story.forced) for story in stories),
        "keywords with an edge": 1 - unsupported / len(keywords),
        "triples told": statistics.mean(triple.sentence is not None for triple in triples),
    }
    times = {"median": statistics.median(seconds), "max": max(seconds)}
    return {
        "stories": len(stories),
        **{f"{name} %": round(100 * share, 1) for name, share in shares.items()},
        **{f"seconds {name}": round(value, 2) for name, value in times.items()},
    }


def print_peak_memory() -> None:
    """Print the most that this process has held."""
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"peak memory {peak / 1e9:.2f} GB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dev", type=Path, required=True)
    parser.add_argument("--commongen", type=Path, required=True)
    parser.add_argument("--output", type=Path, required=True, help="the stories, to read")
    parser.add_argument("--count", type=int, default=200, help="dev sets; CommonGen gives half as many")
    parser.add_argument("--lists", nargs="+", choices=LISTS, default=LISTS)
    arguments = parser.parse_args()
    # Another process parses, so that spaCy is not counted in the memory.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        dev = process.submit(from_stories, arguments.dev, arguments.count, 0).result()
    lists = {"dev": dev, "commongen": from_commongen(arguments.commongen)[: arguments.count // 2]}
    pool = sorted({keyword for keywords in dev for keyword in keywords})
    lists["twelve"] = [random.Random(seed).sample(pool, MAX_KEYWORDS) for seed in range(8)]
    with Storyteller() as teller, arguments.output.open("w", encoding="utf-8") as output:
        teller.tell(["start"], seed=0)  # loads the model
        for name in arguments.lists:
            stories, seconds = [], []
            for seed, keywords in enumerate(tqdm(lists[name], name)):
                start = time.perf_counter()
                stories.append(teller.tell(keywords, seed=seed))
                seconds.append(time.perf_counter() - start)
                print(json.dumps(stories[-1].to_dict() | {"seconds": round(seconds[-1], 2)}), file=output, flush=True)
            print(name, json.dumps(summarise(stories, seconds)), flush=True)
    print_peak_memory()


if __name__ == "__main__":
    main()
