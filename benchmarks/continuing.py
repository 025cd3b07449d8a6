"""Times GPT-2's continuations once the models are loaded: python -m benchmarks.continuing rocstories-dev.csv.gz"""

import statistics
import sys
import time
from pathlib import Path

from kg_loader.tally import Tally
from talegraph import Storyteller
from talegraph.corpus.files import read_stories
from talegraph.request import MAX_SENTENCE, STRATEGIES

EACH = 5
FIXED = ["lose the map", "5=not find the harbor"]


def seconds(teller: Storyteller, sentence: str, **options: object) -> float:
    """Return how long one continuation takes."""
    start = time.perf_counter()
    story = teller.continue_story(sentence, seed=0, **options)
    print(story.text, file=sys.stderr)
    return time.perf_counter() - start


if __name__ == "__main__":
    stories = list(read_stories([Path(sys.argv[1])], Tally()))
    firsts = [story.sentences[0] for story in stories[-EACH:]]
    longest = ", and ".join(story.sentences[0].rstrip(".") for story in stories[:30])[:MAX_SENTENCE]
    runs = {name: (firsts, {"strategy": name}) for name in STRATEGIES}
    runs |= {"two fixed events": (firsts[:2], {"events": FIXED}), f"{MAX_SENTENCE} characters": ([longest], {})}
    with Storyteller(model="gpt2") as teller:
        print(f"the first, with loading: {seconds(teller, 'It began.'):.1f} s")
        for name, (sentences, options) in runs.items():
            times = [seconds(teller, sentence, **options) for sentence in sentences]
            print(f"{name}: median {statistics.median(times):.1f} s, max {max(times):.1f} s", flush=True)
