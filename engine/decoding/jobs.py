"""Runs jobs side by side, so that each pass over a model's weights serves them all."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import torch
from torch import Tensor

from kg_loader.errors import InputError, StoryError

from .tree import Growth, Job, Result

AT_ONCE = 12


def run_jobs(jobs: Iterable[Job[Result]], at_once: int = AT_ONCE) -> Iterator[Result | InputError | StoryError]:
    """Yield each job's result, or what was wrong with that job alone, in their order. One starts as another ends."""
    coming = enumerate(jobs)
    running: dict[int, tuple[Job[Result], Growth]] = {}
    ended: dict[int, Result | InputError | StoryError] = {}
    due = 0

    def advance(number: int, job: Job[Result], scores: Tensor | None) -> None:
        running.pop(number, None)
        try:
            running[number] = job, next(job) if scores is None else job.send(scores)
        except StopIteration as stop:
            ended[number] = stop.value
        except (InputError, StoryError) as error:
            ended[number] = error

    while True:
        with torch.inference_mode():
            while len(running) < at_once and (new := next(coming, None)):
                advance(*new, None)
            by_model = defaultdict(list)
            for number, (_, growth) in running.items():
                by_model[growth.tree.read].append(number)
            for read, numbers in by_model.items():
                for number, scores in zip(numbers, read([running[each][1] for each in numbers]), strict=True):
                    advance(number, running[number][0], scores)
        while due in ended:
            yield ended.pop(due)
            due += 1
        if not by_model:
            return


def run_job(job: Job[Result]) -> Result:
    """Return one job's result."""
    (result,) = run_jobs([job])
    if isinstance(result, Exception):
        raise result
    return result
