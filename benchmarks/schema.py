"""Whether a schema helps the plotter to foresee people's plots: python -m benchmarks.schema rocstories-dev.csv.gz

It reads the graph in TALEGRAPH_HOME. Another story's schema shows what a list of any phrases does.
"""

import random
import sys
from pathlib import Path

import numpy as np
import torch

from kg_loader.tally import Tally
from talegraph import Storyteller
from talegraph.corpus.files import read_stories
from talegraph.evaluation.measures import share
from talegraph.extraction.parser import load_parser, parse
from talegraph.training.plots import make_plot_example

STORIES = 200
KNOWN = " Known:"


@torch.inference_mode()
def loss(decoder, source: str, target: str) -> tuple[float, int]:
    """Return the target's negative log likelihood, and its tokens."""
    tokens = decoder.tokenizer.encode(target, add_special_tokens=False)
    inputs = decoder.tokenizer(source, return_tensors="pt").input_ids
    logits = decoder.model(
        inputs, decoder_input_ids=torch.tensor([decoder.start + tokens[:-1]]), use_cache=False
    ).logits
    return torch.nn.functional.cross_entropy(logits[0, 1:], torch.tensor(tokens), reduction="sum").item(), len(tokens)


if __name__ == "__main__":
    stories = random.Random(1).sample(list(read_stories([Path(sys.argv[1])], Tally())), STORIES)
    with Storyteller(device="cpu") as teller:
        plotting, parsed = teller.pipeline.plotting, parse(load_parser(teller.home), (s.sentences for s in stories))
        schemas = plotting.schemas(teller.pipeline.desk.view())
        made = (make_plot_example(*pair, schemas, random.Random(0), True) for pair in zip(stories, parsed, strict=True))
        examples = [(*example.source.partition(KNOWN)[::2], example.parts[0][0]) for example in made if example]
    own = [schema for _, schema, _ in examples]
    losses = {}
    for name, known in {"no schema": [""] * len(own), "its own": own, "another story's": own[1:] + own[:1]}.items():
        pairs = zip(examples, known, strict=True)
        found = np.array([loss(plotting.plotter.decoder, head + KNOWN + each, plot) for (head, _, plot), each in pairs])
        losses[name] = found
        change = share(list(zip(found[:, 0] - losses["no schema"][:, 0], found[:, 1], strict=True)), scale=1)
        percents = ", ".join(f"{100 * np.expm1(each):+.1f}%" for each in change)
        print(f"{name}: perplexity {np.exp(found[:, 0].sum() / found[:, 1].sum()):.2f} (change, low, high: {percents})")
