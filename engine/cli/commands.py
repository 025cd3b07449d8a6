"""What the commands for stories print."""

import dataclasses
import os
import sys
import textwrap
from argparse import Namespace
from collections.abc import Callable, Iterator

from kg_loader.errors import InputError
from kg_loader.home import find_home

from ..decoding.jobs import run_jobs
from ..extras import require
from ..planning.plan import Plan
from ..request import check_seed
from ..story import Story
from ..storyteller import Storyteller
from ..training.settings import Settings
from .output import show, with_link

BAD_ROWS = 3  # the exit status


def tell(arguments: Namespace) -> None:
    def stories(first: int) -> Iterator[Story | Exception]:
        request = {"keywords": arguments.keywords, "triples": arguments.triple, "exact": arguments.exact}
        yield teller.tell(seed=first, **request)  # alone, so that it comes soon
        more = (teller.pipeline.telling(seed=seed, **request) for seed in range(first + 1, first + arguments.n))
        yield from run_jobs(more, teller.pipeline.at_once())

    with _teller(arguments) as teller:
        _show_stories(arguments, teller, stories)


def continue_story(arguments: Namespace) -> None:
    sentence, options = " ".join(arguments.words), {"strategy": arguments.strategy, "events": arguments.event}

    def stories(first: int) -> Iterator[Story]:
        return (teller.continue_story(sentence, seed=first + more, **options) for more in range(arguments.n))

    with _teller(arguments) as teller:
        _show_stories(arguments, teller, stories)


def batch(arguments: Namespace) -> int:
    options = {name: getattr(arguments, name) for name in ("seed", "overwrite", "ray")}
    with _teller(arguments) as teller:
        report = teller.batch(arguments.input, arguments.output, **options)
    show(arguments, report.to_dict(), str(report))
    return BAD_ROWS if report.errors else 0


def evaluate(arguments: Namespace) -> None:
    if bool(arguments.references) == bool(arguments.ratings):
        raise InputError("give either a file of stories to score, or --ratings to read: see `talegraph eval --help`")
    if arguments.ratings:
        with Storyteller() as teller:
            ratings = teller.ratings(arguments.output, *arguments.ratings)
        return show(arguments, ratings.to_dict(), ratings.table())
    options = {name: getattr(arguments, name) for name in ("against", "limit", "seed", "overwrite", "sheet", "pairs")}
    with _teller(arguments) as teller:
        report = teller.evaluate(arguments.references, arguments.output, systems=arguments.system, **options)
    show(arguments, report.to_dict(), report.table())
    sheet = ", with sheet.csv for the raters" * (arguments.sheet is not None or bool(arguments.pairs))
    print(f"The table, the JSON and the plot are in {arguments.output}{sheet}", file=sys.stderr)


def plan(arguments: Namespace) -> None:
    with _teller(arguments) as teller:
        planned = teller.plan(arguments.keywords, seed=arguments.seed, triples=arguments.triple, exact=arguments.exact)
    link = {"link": teller.link(planned)} if arguments.explain else {}
    show(arguments, planned.to_dict() | link, with_link(planned.explain(), link.get("link")))
    _note(planned, with_notes=True, with_seed=arguments.seed is None and not arguments.json)


def load(arguments: Namespace) -> None:
    with Storyteller() as teller:
        report = teller.load(arguments.source, *arguments.paths, name=arguments.name, min_stories=arguments.min_stories)
    replaced = report.replaced.files if report.replaced else []
    synced = {"synced": report.synced.to_dict()} if report.synced else {}
    show(
        arguments, report.source.record() | {"faults": report.tally.faults, "replaced": replaced} | synced, str(report)
    )


def train(arguments: Namespace) -> None:
    settings = Settings(**{field.name: getattr(arguments, field.name) for field in dataclasses.fields(Settings)})
    output = arguments.output or find_home() / "adapters" / ("own-plotter" if settings.plotter else "own")
    require("train")
    from ..training.run import train as run

    record = run(arguments.paths, output, settings, arguments.dev, arguments.device)
    quality = f" Dev perplexity {record['dev_perplexity']}." if "dev_perplexity" in record else ""
    use = f"continue --plotter {output} SENTENCE" if settings.plotter else f"tell --model {output} KEYWORD…"
    summary = f"Trained on {record['stories']:,} stories.{quality} Use it with: talegraph {use}"
    show(arguments, record | {"output": str(output)}, summary)


def serve(arguments: Namespace) -> None:
    require("serve")
    from ..serving.run import serve as run

    with _teller(arguments) as teller:
        token = arguments.token or os.environ.get("TALEGRAPH_TOKEN")
        run(teller, arguments.host, arguments.port, token, arguments.queue)


def completion(arguments: Namespace) -> None:
    import shtab

    print(shtab.complete(arguments.parser, arguments.shell))


def status(arguments: Namespace) -> None:
    with Storyteller() as teller:
        state = teller.status()
    lines = [f"Home    {state['home']}", f"Store   {state['store']} {state.get('uri', '')}".rstrip()]
    for source in state["sources"]:
        counts = f"{source['nodes']:,} nodes, {source['edges']:,} edges"
        lines.append(f"Source  {source['name']}: {counts}, from {', '.join(source['files'])}")
    for each in state.get("loads", ()):
        unfinished = f"unfinished sync, {each['state']}: run `talegraph neo4j sync`"
        lines.append(
            f"Server  {each['source']}: {each['written']:,} edges, {'live' if each['state'] == 'live' else unfinished}"
        )
    lines.append(f"Curated {state['curation']:,} entries in force")
    for model in state["models"]:
        where = "downloaded" if model["downloaded"] else "downloaded on first use"
        lines.append(f"Model   {model['name']}: {model['base']}, {where}")
    show(arguments, state, "\n".join([*lines, f"Device  {state['device']}"]))


def _teller(arguments: Namespace) -> Storyteller:
    names = ("model", "plotter", "comet", "drafts", "sentences", "device", "allow_explicit")
    return Storyteller(**{name: value for name, value in vars(arguments).items() if name in names})


def _show_stories(
    arguments: Namespace, teller: Storyteller, stories: Callable[[int], Iterator[Story | Exception]]
) -> None:
    if arguments.n < 1:
        raise InputError(f"-n is {arguments.n}: ask for 1 story or more")
    first = check_seed(arguments.seed)
    check_seed(first + arguments.n - 1)
    for seed, story in enumerate(stories(first), first):
        if isinstance(story, Exception):
            raise story
        text = (
            textwrap.fill(story.text, 88, break_long_words=False, break_on_hyphens=False)
            if sys.stdout.isatty()
            else story.text
        )
        blocks, values = [story.title, text], story.to_dict()
        if arguments.explain and story.explain():
            values["link"] = teller.link(story)
            blocks.append(with_link(story.explain(), values["link"]))
        show(arguments, values, "\n" * (seed > first) + "\n\n".join(blocks))
        _note(story, with_notes=seed == first, with_seed=arguments.seed is None and not arguments.json)


def _note(result: Plan, with_notes: bool, with_seed: bool) -> None:
    for note in result.notes if with_notes else ():
        print(f"Note: {note}", file=sys.stderr)
    if with_seed:
        print(f"Seed {result.seed}", file=sys.stderr)
