"""A training run, from story files to an adapter's folder."""

import dataclasses
import hashlib
import json
import random
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import filelock
import peft
import safetensors.torch
from tqdm import tqdm

from kg_loader.desk import Desk
from kg_loader.durable import replacing
from kg_loader.errors import InputError
from kg_loader.home import find_home
from kg_loader.tally import Tally

from ..corpus.files import Split, read_stories
from ..corpus.story import WrittenStory
from ..decoding import card
from ..decoding.device import choose_device
from ..decoding.weights import Kind, load_base, start_tokens
from ..extraction.parser import load_parser, parse
from ..plotting.embedding import Embedder
from ..plotting.schema import Schemas
from ..realizing.brief import SENTENCES
from ..realizing.gpt2 import GPT2
from ..sources import open_library
from .batches import make_batches
from .examples import Example, make_example
from .loop import add_adapter, fit, perplexity
from .plots import make_plot_example
from .settings import Settings

DEV_STORIES = 200
UNFINISHED = "unfinished.json"
CHECKPOINT = "checkpoint.pt"
EXAMPLES = "examples.json"


def train(
    paths: Sequence[Path],
    output: Path,
    settings: Settings,
    dev: Path | None = None,
    device: str = "auto",
    home: Path | None = None,
) -> dict[str, Any]:
    """Train an adapter into `output`, or carry on the run that is there. Return the run's record."""
    if Path(settings.base).is_dir():  # so that the adapter finds it from any folder
        settings = dataclasses.replace(settings, base=str(Path(settings.base).absolute()))
    stories = _choose(paths, settings.limit, settings.seed, "train")
    held_out = _choose([dev], DEV_STORIES, 0, "dev") if dev else []
    digest = hashlib.sha256(json.dumps([dataclasses.astuple(story) for story in stories]).encode()).hexdigest()
    run = {**dataclasses.asdict(settings), "stories": len(stories), "stories_sha256": digest}
    target = choose_device(device)
    if output.exists() and not output.is_dir():
        raise InputError(f"{output} is a file: give a new folder")
    output.mkdir(parents=True, exist_ok=True)
    _finished(output, run)  # refuses before the lock file is put into someone else's folder
    try:
        with filelock.FileLock(output / ".lock", timeout=0):
            if finished := _finished(output, run):
                return finished
            attention = "eager" if target == "cpu" else "sdpa"  # the fused backward pass is slow on a CPU
            kind: Kind = "sequence-to-sequence" if settings.plotter else "causal"
            model, tokenizer = load_base(settings.base, target, kind, attn_implementation=attention)
            start = start_tokens(model, tokenizer)
            _write(output / UNFINISHED, run)
            # The examples are kept, so that a resumed run learns from the same ones and need not parse again.
            if not (output / EXAMPLES).exists():
                _write(output / EXAMPLES, _examples(stories, settings, find_home(home)))
            examples = [Example(*each) for each in json.loads((output / EXAMPLES).read_text(encoding="utf-8"))]
            batches = make_batches(examples, tokenizer, start, settings.batch_size, random.Random(settings.seed))
            adapted = add_adapter(model, settings)
            fit(adapted, batches, settings, output / CHECKPOINT)
            record = {**run, "steps": len(batches), "device": target}
            if held_out:
                unseen = _examples(held_out, dataclasses.replace(settings, epochs=1, seed=0), find_home(home), True)
                tests = make_batches(unseen, tokenizer, start, 8, random.Random(0))
                record |= {"dev_stories": len(held_out), "dev_perplexity": round(perplexity(adapted, tests), 2)}
            _save(adapted, output, settings.base, record)
            return record
    except filelock.Timeout as error:
        raise InputError(f"another run is training into {output}: wait for it, or give another folder") from error


def _choose(paths: Sequence[Path], limit: int | None, seed: int, split: Split) -> list[WrittenStory]:
    tally = Tally()
    stories = [
        WrittenStory(story.title, story.sentences[:SENTENCES]) for story in read_stories(paths, tally, SENTENCES, split)
    ]
    print(tally, file=sys.stderr)
    random.Random(seed).shuffle(stories)
    return sorted(stories, key=lambda story: not story.title)[:limit]


def _finished(output: Path, run: dict[str, Any]) -> dict[str, Any] | None:
    """Return the record of this run if it has ended, and refuse a folder that holds other work."""
    if (output / card.FILE).exists():
        record: dict[str, Any] = card.read_card(output)["training"]
        if run.items() <= record.items():
            return record
    elif (output / UNFINISHED).exists():
        if json.loads((output / UNFINISHED).read_text(encoding="utf-8")) == run:
            return None
    elif all(file.name in {".lock", f"{UNFINISHED}.part"} for file in output.iterdir()):
        return None
    raise InputError(f"{output} holds other files, or a run with other stories or settings: give a new folder")


def _examples(stories: list[WrittenStory], settings: Settings, home: Path, is_dev: bool = False) -> list[Example]:
    rng = random.Random(settings.seed)
    parsed = parse(load_parser(home), (story.sentences for story in stories))
    shown = tqdm(zip(stories, parsed, strict=True), "Parsing", len(stories), unit="story", mininterval=1)
    pairs = (pair for pair in shown for _ in range(settings.epochs))
    if not settings.plotter:
        return [make_example(story, sentences, GPT2.prompt, rng) for story, sentences in pairs]
    with closing(Desk(open_library(home))) as desk:
        schemas = Schemas(desk.view(), Embedder(), home)
        examples = [example for pair in pairs if (example := make_plot_example(*pair, schemas, rng, is_dev))]
    if not examples:
        raise InputError("no story has a verb in each sentence after its first: give more stories, in English")
    return examples


def _write(path: Path, value: object) -> None:
    with replacing(path) as draft:
        draft.write_text(json.dumps(value), encoding="utf-8")


def _save(adapted: Any, output: Path, base: str, record: dict[str, Any]) -> None:
    weights = peft.get_peft_model_state_dict(adapted, save_embedding_layers=False)
    safetensors.torch.save_file(
        {name: weight.half().cpu() for name, weight in weights.items()}, output / "adapter_model.safetensors"
    )
    dataclasses.replace(adapted.active_peft_config, base_model_name_or_path=base, inference_mode=True).save_pretrained(
        output
    )
    card.write_card(output, base, record)
    for name in (CHECKPOINT, EXAMPLES, UNFINISHED):
        (output / name).unlink()
