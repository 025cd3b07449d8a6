"""What each command prints."""

import dataclasses
import json
import sys
import textwrap
from argparse import Namespace
from typing import Any

from kg_loader.errors import InputError
from kg_loader.home import find_home

from ..planning.plan import Plan
from ..request import check_seed
from ..storyteller import Storyteller
from ..training.settings import Settings


def tell(arguments: Namespace) -> None:
    if arguments.n < 1:
        raise InputError(f"-n is {arguments.n}: ask for 1 story or more")
    first = check_seed(arguments.seed)
    check_seed(first + arguments.n - 1)
    options = {name: getattr(arguments, name) for name in ("model", "drafts", "device", "allow_explicit")}
    with Storyteller(**options) as teller:
        for seed in range(first, first + arguments.n):
            story = teller.tell(arguments.keywords, seed=seed, triples=arguments.triple)
            text = (
                textwrap.fill(story.text, 88, break_long_words=False, break_on_hyphens=False)
                if sys.stdout.isatty()
                else story.text
            )
            blocks = [story.title, text, *([story.explain()] if arguments.explain and story.triples else [])]
            _show(arguments, story.to_dict(), "\n" * (seed > first) + "\n\n".join(blocks))
            _note(story, with_notes=seed == first, with_seed=arguments.seed is None and not arguments.json)


def plan(arguments: Namespace) -> None:
    with Storyteller(allow_explicit=arguments.allow_explicit) as teller:
        planned = teller.plan(arguments.keywords, seed=arguments.seed, triples=arguments.triple)
    _show(arguments, planned.to_dict(), planned.explain())
    _note(planned, with_notes=True, with_seed=arguments.seed is None and not arguments.json)


def load(arguments: Namespace) -> None:
    with Storyteller() as teller:
        report = teller.load(arguments.source, *arguments.paths, min_stories=arguments.min_stories)
    replaced = report.replaced.files if report.replaced else []
    _show(arguments, report.source.record() | {"faults": report.tally.faults, "replaced": replaced}, str(report))


def train(arguments: Namespace) -> None:
    settings = Settings(**{field.name: getattr(arguments, field.name) for field in dataclasses.fields(Settings)})
    output = arguments.output or find_home() / "adapters" / "own"
    from ..training.run import train as run

    record = run(arguments.paths, output, settings, arguments.dev, arguments.device)
    quality = f" Dev perplexity {record['dev_perplexity']}." if "dev_perplexity" in record else ""
    summary = (
        f"Trained on {record['stories']:,} stories.{quality} Use it with: talegraph tell --model {output} KEYWORD…"
    )
    _show(arguments, record | {"output": str(output)}, summary)


def status(arguments: Namespace) -> None:
    with Storyteller() as teller:
        state = teller.status()
    lines = [f"Home    {state['home']}", f"Store   {state['store']}"]
    for source in state["sources"]:
        counts = f"{source['nodes']:,} nodes, {source['edges']:,} edges"
        lines.append(f"Source  {source['name']}: {counts}, from {', '.join(source['files'])}")
    for model in state["models"]:
        where = "downloaded" if model["downloaded"] else "downloaded on first use"
        lines.append(f"Model   {model['name']}: {model['base']}, {where}")
    _show(arguments, state, "\n".join([*lines, f"Device  {state['device']}"]))


def _show(arguments: Namespace, values: dict[str, Any], text: str) -> None:
    if arguments.json or text:
        print(json.dumps(values) if arguments.json else text, flush=True)


def _note(result: Plan, with_notes: bool, with_seed: bool) -> None:
    for note in result.notes if with_notes else ():
        print(f"Note: {note}", file=sys.stderr)
    if with_seed:
        print(f"Seed {result.seed}", file=sys.stderr)
