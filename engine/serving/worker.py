"""The one thread that uses the `Storyteller`. Stories that are asked for together share its passes."""

import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from typing import Any, TypeVar

from kg_loader.errors import StoryError, TalegraphError

from ..decoding.jobs import as_ended
from ..decoding.tree import Job
from ..story import Story
from ..storyteller import Storyteller

CALLS = 64  # that may wait, such as plans
Result = TypeVar("Result")


class BusyError(TalegraphError):
    """The queue is full."""


class Worker:
    """It holds up to `queue` stories, running or waiting. Short calls are answered between two passes.

    Cancelling a future drops its work.
    """

    def __init__(self, teller: Storyteller, queue: int) -> None:
        self.teller, self.is_ready = teller, False
        self._places, self._call_places = threading.Semaphore(queue), threading.Semaphore(CALLS)
        self._calls: deque[Callable[[], None]] = deque()
        self._waiting: deque[tuple[Future[Any], Job[None]]] = deque()
        self._running: set[Future[Any]] = set()
        self._at_once, self._is_stopped = 0, False  # no story starts while the model loads
        self._wake = threading.Event()
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()
        threading.Thread(target=self._load, daemon=True).start()

    def call(self, function: Callable[[], Result]) -> Future[Result]:
        """Return the future of something quick."""
        return self._submit(self._call_places, lambda future: _settle(future, function()))

    def write(self, begin: Callable[[], Job[Story]], finish: Callable[[Story], Result]) -> Future[Result]:
        """Return the future of `finish` on a story. `begin` runs at once, so bad input does not wait in the queue."""

        def job(future: Future[Result], steps: Job[Story]) -> Job[None]:
            try:
                growth = next(steps)
                while not future.cancelled():
                    growth = steps.send((yield growth))
            except StopIteration as stop:
                story = stop.value
                _attempt(future, lambda: _settle(future, finish(story)))
            except Exception as error:
                _fail(future, error)

        return self._submit(self._places, lambda future: self._waiting.append((future, job(future, begin()))))

    def stop(self) -> None:
        """Drop all work, and return when the `Storyteller` is free."""
        self._is_stopped = True
        self._wake.set()
        self._thread.join()

    def _submit(self, places: threading.Semaphore, start: Callable[[Future[Any]], None]) -> Future[Any]:
        if not places.acquire(blocking=False):
            raise BusyError("the queue is full: try again in a moment")
        future: Future[Any] = Future()
        future.add_done_callback(lambda _: places.release())
        self._calls.append(lambda: _attempt(future, lambda: start(future)))
        self._wake.set()
        return future

    def _load(self) -> None:
        try:
            self._at_once, self.is_ready = self.teller.pipeline.at_once(), True
        except Exception as error:  # each story tries again, and fails with the cause
            print(f"talegraph: {error}", file=sys.stderr)
            self._at_once = 1
        self._wake.set()

    def _work(self) -> None:
        while self._wake.wait() and not self._is_stopped:
            self._wake.clear()
            try:
                for future, _ in as_ended(self._arrivals(), sys.maxsize):
                    self._running.discard(future)
                    self._wake.set()
                    if not self.is_ready and future.done() and not future.cancelled() and not future.exception():
                        self._load()
            except Exception as error:  # a pass failed, as for lack of memory
                while self._running:
                    _fail(self._running.pop(), error)
                self._wake.set()

    def _arrivals(self) -> Iterator[tuple[Future[Any], Job[None]] | None]:
        while not self._is_stopped:
            while self._calls:
                self._calls.popleft()()
            if self._waiting and len(self._running) < self._at_once:
                future, job = self._waiting.popleft()
                if not future.cancelled():
                    self._running.add(future)
                    yield future, job
            else:
                yield None
        raise StoryError("the server is stopping")


def _attempt(future: Future[Any], work: Callable[[], None]) -> None:
    try:
        if not future.cancelled():
            work()
    except Exception as error:
        _fail(future, error)


def _settle(future: Future[Result], result: Result) -> None:
    with suppress(InvalidStateError):  # it was cancelled meanwhile
        future.set_result(result)


def _fail(future: Future[Any], error: Exception) -> None:
    with suppress(InvalidStateError):
        future.set_exception(error)
