"""What int8 costs in perplexity, on people's stories under the realizer's own prompt.

python -m benchmarks.quantising rocstories-dev.csv.gz --model smollm
"""

import argparse
import json
import random
from pathlib import Path

import numpy as np

from kg_loader.tally import Tally
from talegraph import Storyteller
from talegraph.corpus.files import read_stories
from talegraph.decoding.decoder import Decoder
from talegraph.decoding.eager import EagerDecoder
from talegraph.decoding.jobs import run_job
from talegraph.decoding.tree import Scores, Tree
from talegraph.decoding.weights import load_tuned
from talegraph.realizing.brief import Brief
from talegraph.realizing.writer import Writer


def losses(decoder: Decoder, writer: Writer, stories: list[tuple[str, ...]]) -> Scores:
    """Return each story's total loss, and its number of tokens."""
    prompt, encode, tree = writer.prompt, writer.vocabulary.encode, Tree(decoder.read)
    stem, _ = run_job(tree.feed([()], [writer.opening(Brief())[:-1]]))
    totals = []
    for sentences in stories:
        tokens, told = writer.opening(Brief())[-1:], []
        for index, sentence in enumerate(sentences):
            tokens += [] if prompt.is_prose else writer.cue(index, len(sentences), ())
            told += range(len(tokens), len(tokens) + len(line := encode(f" {sentence}") + writer.closing))
            tokens += line
        _, scores = run_job(tree.feed(tree.prune(stem), [tokens[:-1]], after_each=True))
        totals.append([-sum(scores[at - 1, tokens[at]] for at in told), len(told)])
    return np.array(totals, np.float32)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dev", type=Path)
    parser.add_argument("--model", default="gpt2")
    parser.add_argument("--count", type=int, default=50)
    arguments = parser.parse_args()
    stories = [
        each.sentences
        for each in random.Random(1).sample(list(read_stories([arguments.dev], Tally())), arguments.count)
    ]
    pipeline = Storyteller(model=arguments.model, device="cpu").pipeline
    rounded = losses(pipeline.writer.decoder, pipeline.writer, stories)
    exact = losses(
        EagerDecoder(*load_tuned(pipeline.realizer.base, pipeline.realizer.adapter, "cpu")), pipeline.writer, stories
    )
    tokens, change = exact[:, 1].sum(), rounded[:, 0] - exact[:, 0]
    figures = {
        "fp32": np.exp(exact[:, 0].sum() / tokens),
        "int8": np.exp(rounded[:, 0].sum() / tokens),
        "change %": 100 * np.expm1(change.sum() / tokens),
        "95% margin": 196 * change.std(ddof=1) * len(stories) ** 0.5 / tokens,
    }
    print(json.dumps({"tokens": int(tokens)} | {name: round(float(value), 2) for name, value in figures.items()}))


if __name__ == "__main__":
    main()
