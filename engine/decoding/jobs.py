"""Runs jobs side by side, so that each pass over a model's weights serves them all."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TypeVar

from kg_loader.errors import InputError, StoryError

from .tree import Growth, Job, Result, Scores

AT_ONCE = 8
Key = TypeVar("Key")
Fault = InputError | StoryError  # what may be wrong with one job alone


def as_ended(jobs: Iterable[tuple[Key, Job[Result]] | None], at_once: int) -> Iterator[tuple[Key, Result | Fault]]:
    """Yield each job's key with its result, as soon as it has one. One job starts as another ends.

    None among the jobs means that there is no other for now.
    """
    coming = iter(jobs)
    running: dict[Job[Result], tuple[Key, Growth]] = {}

    def advance(key: Key, job: Job[Result], scores: Scores | None) -> list[tuple[Key, Result | Fault]]:
        running.pop(job, None)
        try:
            running[job] = key, next(job) if scores is None else job.send(scores)
        except StopIteration as stop:
            return [(key, stop.value)]
        except (InputError, StoryError) as error:
            return [(key, error.with_traceback(None))]  # which would hold on to the job's tree
        return []

    while True:
        while len(running) < at_once and (new := next(coming, None)):
            yield from advance(*new, None)
        if not running:
            return
        by_model = defaultdict(list)
        for job, (_, growth) in running.items():
            by_model[growth.tree.read].append(job)
        for read, readers in by_model.items():
            for job, scores in zip(readers, read([running[each][1] for each in readers]), strict=True):
                yield from advance(running[job][0], job, scores)


def run_jobs(jobs: Iterable[Job[Result]], at_once: int = AT_ONCE) -> Iterator[Result | Fault]:
    """Yield the results in the order of the jobs."""
    return in_order(as_ended(enumerate(jobs), at_once))


def in_order(results: Iterable[tuple[int, Result]]) -> Iterator[Result]:
    """Yield results by their numbers, from 0."""
    early, due = {}, 0
    for number, result in results:
        early[number] = result
        while due in early:
            yield early.pop(due)
            due += 1


def run_job(job: Job[Result]) -> Result:
    """Return one job's result."""
    (result,) = run_jobs([job])
    if isinstance(result, Exception):
        raise result
    return result
