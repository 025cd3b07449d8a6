"""Drafts a second, ours beside transformers, CTranslate2 and llama.cpp, as JSON.

pip install -e '.[peers]'
python -m benchmarks.decoding FOLDER --model HuggingFaceTB/SmolLM2-1.7B-Instruct

FOLDER keeps the peers' weights. Each run is a process of its own, and is timed once it has loaded and warmed up.
"""

import argparse
import dataclasses
import json
import multiprocessing
import signal
import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from talegraph import Storyteller
from talegraph.decoding.device import choose_device, cpu_threads
from talegraph.decoding.forcing import Forcing
from talegraph.decoding.jobs import run_job, run_jobs
from talegraph.decoding.sampling import Row, Sampler
from talegraph.decoding.tree import Job, Tree
from talegraph.realizing.brief import Brief
from talegraph.realizing.ranking import Draft
from talegraph.realizing.shape import Shape
from talegraph.realizing.writer import Writer
from talegraph.words.blocklist import Blocklist

from .peer_weights import convert
from .peers import PEERS, Engine, Tokens, transformers

SETS = (
    "orchard ladder fall, nurse night coffee, bicycle hill race, kitten box rain, "
    "teacher exam forget, sailor net tear, cousin kite tree, baker oven burn"
)
KEYWORDS = [tuple(each.split()) for each in SETS.split(",")]
SIZES = {1: (1, 1), 8: (1, 8), 64: (8, 8)}  # drafts at once, as prompts and drafts of each
LENGTH = 60  # tokens in a draft
PROMPT = 48  # tokens at most: the first, and the last
PROBE = 6  # tokens in the run that picks a peer's settings
PATIENCE = 2.5  # a run is stopped when it has taken this many times as long as ours, and 20 seconds
SOUND = -3.0  # the least mean log probability of a token in sound drafts


@dataclasses.dataclass(frozen=True)
class _Endless(Sampler):
    """Our constraints at their dearest: every sentence is forced to use a keyword, and is checked and ranked."""

    shape: Any = None
    keywords: tuple[str, ...] = ()
    length: int = LENGTH
    done: Tokens = dataclasses.field(default_factory=list)
    before: dict[int, list[int]] = dataclasses.field(default_factory=dict)  # by row, its earlier sentences

    def _ended(self, row: Row, token: int) -> str | None:
        before = self.before.setdefault(id(row), [])
        if len(tokens := [*before, *row.written, token]) >= self.length:
            self.done.append(tokens)
            return ""
        if (text := super()._ended(row, token)) is not None:
            self.shape.is_sentence(text)
            Draft(self.keywords).extended(text, row.total)
            before += row.written
            row.written, row.forcing = (), Forcing(self.keywords, 1, self.vocabulary)
        return None


def ours(folder: Path, model: str, device: str) -> Engine:
    writer = Storyteller(model=model, device=device).pipeline.writer

    def job(prompt: list[int], keywords: tuple[str, ...], drafts: int, length: int) -> Job[Tokens]:
        shape, rng = Shape(keywords, writer.prompt.markers, Blocklist()), np.random.default_rng(0)
        sampler = _Endless(writer.vocabulary, rng, is_prose=True, shape=shape, keywords=keywords, length=length)
        start = yield from (tree := Tree(writer.decoder.read)).feed([()], [prompt])
        forcings = [Forcing(keywords, 1, writer.vocabulary) for _ in range(drafts)]
        yield from sampler.lines(tree, start, [0] * drafts, length, forcings)
        return sampler.done

    def write(prompts: Tokens, drafts: int, length: int) -> Tokens:
        jobs = [job(prompt, keywords, drafts, length) for prompt, keywords in zip(prompts, KEYWORDS, strict=False)]
        return [draft for done in run_jobs(jobs, len(jobs)) for draft in done]

    return write


def _apart(work: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(work, *arguments).result()


def _timed(load: partial[Engine], prompts: Tokens, drafts: int, length: int, limit: float) -> tuple[float, Tokens]:
    """Return the best time of up to three runs, and the drafts. The process ends if the first passes the limit."""
    write, times = load(), list[float]()
    write([prompt[:2] for prompt in prompts], drafts, 2)
    while len(times) < 3 and sum(times) < (4 if length == LENGTH else 1):
        signal.setitimer(signal.ITIMER_REAL, 0 if times else limit)
        start, written = time.perf_counter(), write(prompts, drafts, length)
        times.append(time.perf_counter() - start)
    signal.setitimer(signal.ITIMER_REAL, 0)
    return min(times), written


def _measure(
    settings: list[partial[Engine]], prompts: Tokens, drafts: int, limit: float, writer: Writer
) -> dict[str, Any]:
    def seconds(load: partial[Engine], length: int, given: Tokens) -> tuple[float, Tokens]:
        try:
            return _apart(_timed, load, given, drafts, length, limit)
        except BrokenProcessPool:
            return limit, []

    short = [prompt[:2] for prompt in prompts]
    best = min(settings, key=lambda load: seconds(load, PROBE, short)[0]) if settings[1:] else settings[0]
    start = time.monotonic()
    taken, written = seconds(best, LENGTH, prompts)
    figures = {"drafts a second": round(len(prompts) * drafts / taken, 3), "settings": best.keywords}
    if not written:
        if time.monotonic() - start < limit:
            raise RuntimeError(f"{best} crashed")
        return figures | {"stopped": "its rate is below this"}
    likelihood = statistics.mean(_likelihood(writer, prompts[0], draft) for draft in written[: min(drafts, 4)])
    if list(map(len, written)) != [LENGTH] * len(prompts) * drafts:
        raise RuntimeError(f"{best} wrote drafts of other lengths")
    sample = writer.vocabulary.decode(written[0])
    return figures | {"sound": likelihood > SOUND, "log probability": round(likelihood, 2), "draft": sample}


def _likelihood(writer: Writer, prompt: list[int], draft: list[int]) -> float:
    _, scores = run_job(Tree(writer.decoder.read).feed([()], [prompt + draft[:-1]], after_each=True))
    return float(scores[range(-len(draft), 0), draft].mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", default="gpt2")
    parser.add_argument("--device", default="cpu", help="on cuda, transformers in bf16 is the only peer")
    parser.add_argument("--sizes", type=int, nargs="+", choices=SIZES, default=list(SIZES))
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=list(PEERS))
    arguments = parser.parse_args()
    teller, device = Storyteller(model=arguments.model, device="cpu"), choose_device(arguments.device)
    writer, folder = teller.pipeline.writer, arguments.folder / teller.pipeline.realizer.name
    _apart(convert, teller.pipeline.realizer, folder)
    openings = (writer.opening(Brief(each, teller.plan(each, seed=0).triples)) for each in KEYWORDS)
    cues = (writer.vocabulary.encode(writer.prompt.sentence_cue(0, 5, each)) for each in KEYWORDS)
    prompts = [opening + cue for opening, cue in zip(openings, cues, strict=True)]
    # One length for all, since CTranslate2 reads what a prompt has beyond the shortest token by token.
    prompts = [prompt[:1] + prompt[1 - min(PROMPT, *map(len, prompts)) :] for prompt in prompts]
    peers = {name: PEERS[name] for name in arguments.peers}
    if device == "cuda":
        peers = {"transformers bf16": [partial(transformers, dtype="bfloat16", device=device)]}
    results = {}
    for size in arguments.sizes:
        given, drafts = prompts[: SIZES[size][0]], SIZES[size][1]
        own = _measure([partial(ours, folder, model=arguments.model, device=device)], given, drafts, 0, writer)
        limit, theirs = max(PATIENCE * size / own["drafts a second"], 20), {}
        for name, settings in peers.items():
            theirs[name] = _measure([partial(each, folder) for each in settings], given, drafts, limit, writer)
            print(size, name, theirs[name], "ours", own["drafts a second"], file=sys.stderr)
        fastest = max((each["drafts a second"] for each in theirs.values()), default=np.nan)
        results[size] = {"times the fastest peer": round(own["drafts a second"] / fastest, 2), "ours": own, **theirs}
    about = {"model": arguments.model, "threads": cpu_threads(), "prompt tokens": len(prompts[0]), "tokens": LENGTH}
    print(json.dumps(about | {"at once": results}, indent=1))


if __name__ == "__main__":
    main()
