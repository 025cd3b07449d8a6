"""Reports the guarantees, the graph's support and the variety of told stories: python -m benchmarks.stories FILE…"""

import json
import statistics
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from talegraph.words.beings import is_given_name
from talegraph.words.keywords import understand
from talegraph.words.lexicon import whole_words
from talegraph.words.mentions import mentions
from talegraph.words.sentences import split_sentences


def summarise(stories: list[dict[str, Any]]) -> dict[str, str]:
    """Return the figures for stories as `--json` prints them."""
    triples = [triple for story in stories for triple in story["triples"]]
    names = Counter(name for story in stories for name in {*filter(is_given_name, whole_words(story["text"]))})
    starts = Counter(" ".join(whole_words(story["text"])[:3]) for story in stories)
    used = [mentions(story["text"], word.form) for story in stories for word in understand(story["keywords"])]
    shares = {
        "keywords used": statistics.mean(used),
        "five sentences": statistics.mean(len(split_sentences(story["text"])) == 5 for story in stories),
        "stories with a forced keyword": statistics.mean(bool(story["forced"]) for story in stories),
        "triples told": sum(triple["sentence"] is not None for triple in triples) / max(len(triples), 1),
        **{f"commonest name, {name}": count / len(stories) for name, count in names.most_common(1)},
        **{f"commonest start, {start}": count / len(stories) for start, count in starts.most_common(1)},
    }
    return {
        "stories": str(len(stories)),
        "cited triples a plan": f"{sum(bool(triple['edges']) for triple in triples) / len(stories):.2f}",
        **{name: f"{share:.1%}" for name, share in shares.items()},
    }


if __name__ == "__main__":
    rows = [json.loads(line) for name in sys.argv[1:] for line in Path(name).read_bytes().splitlines()]
    print(json.dumps(summarise([row for row in rows if "text" in row]), indent=1))
