"""A batch's rows on Ray Data, with one model in each worker. Only the driver writes the output."""

import itertools
import json
import logging
import os
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any
from unittest import mock

import ray

from kg_loader.errors import InputError, TalegraphError

from ..pipeline import Pipeline
from ..provenance import story_settings
from ..storyteller import Storyteller
from .inputs import Row
from .records import Record, tell_records

WINDOW = 100_000  # rows that the cluster is given at a time, so that the driver's memory is bounded
BLOCK = 48  # rows that a worker is given at a time, or ten times that with a GPU
CORES = 4  # for each worker on a CPU
WORKER_BYTES = 6e9


class Worker:
    """It reads the graph from the driver's home folder, or from the server of NEO4J_URI."""

    def __init__(self, options: dict[str, Any], settings: dict[str, Any], seed: int) -> None:
        self._options, self._settings, self._seed = options, settings, seed
        self._pipeline: Pipeline | None = None
        self._kept = ExitStack()  # for the worker's life

    def __call__(self, block: dict[str, Any]) -> Iterator[dict[str, list[str]]]:
        try:
            rows = ((number, Row(*row)) for text in block["rows"] for number, row in json.loads(text))
            for record in tell_records(self._open(), rows, self._seed):
                yield {"record": [json.dumps(record)]}
        except (TalegraphError, OSError) as error:  # as a value, or Ray would wrap it in a page of traceback
            yield {"record": [json.dumps(f"a worker cannot go on: {error}")]}

    def _open(self) -> Pipeline:
        if not self._pipeline:
            pipeline = Storyteller(**self._options).pipeline
            if differing := [name for name, value in story_settings(pipeline).items() if self._settings[name] != value]:
                raise InputError(f"it has another {differing[0]}: give every node the same {self._options['home']}")
            self._pipeline = pipeline
            self._kept.enter_context(pipeline.pinned())
        return self._pipeline


def tell_on_cluster(pipeline: Pipeline, rows: Iterator[tuple[int, Row]], seed: int, address: str) -> Iterator[Record]:
    """Yield the records as they end. Ray gives a dead worker's rows to another, so some may come twice."""
    arguments = pipeline.options(), story_settings(pipeline), seed
    with _connected(address):
        while window := list(itertools.islice(rows, WINDOW)):
            count, needs = _workers(pipeline.device)
            size = min(BLOCK * (10 if "num_gpus" in needs else 1), -(-len(window) // count))
            blocks = [{"rows": json.dumps(window[at : at + size])} for at in range(0, len(window), size)]
            told = ray.data.from_items(blocks, override_num_blocks=len(blocks)).map_batches(
                Worker,
                fn_constructor_args=arguments,
                batch_size=None,
                compute=ray.data.ActorPoolStrategy(size=min(count, len(blocks)), max_tasks_in_flight_per_actor=1),
                **needs,
            )
            for batch in told.iter_batches(batch_size=None, prefetch_batches=0):
                for record in map(json.loads, batch["record"]):
                    if isinstance(record, str):
                        raise TalegraphError(record)
                    yield record


def _workers(device: str) -> tuple[int, dict[str, Any]]:
    """Return how many workers the cluster holds, and what each asks for."""
    nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
    if device != "cpu" and (gpus := int(sum(node.get("GPU", 0) for node in nodes))):
        return gpus, {"num_gpus": 1}
    if device == "cuda" or not (usable := [node for node in nodes if node.get("CPU", 0) >= 1]):
        raise InputError(f"the Ray cluster has no {'GPU' if device == 'cuda' else 'CPU'}: add a node, or see --device")
    wanted = max(CORES, *(-int(-node["CPU"] // max(node.get("memory", 0) // WORKER_BYTES, 1)) for node in usable))
    cores = min(wanted, *(int(node["CPU"]) for node in usable))
    return sum(int(node["CPU"] // cores) for node in usable), {"num_cpus": cores}


@contextmanager
def on_loopback() -> Iterator[None]:
    """Ray nodes that are started within listen on loopback alone, and tell no one of themselves."""
    quiet = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    with (
        mock.patch.dict(os.environ, quiet),
        mock.patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        # Even with usage reports and the dashboard off, this process asks the clouds' metadata addresses where it runs.
        mock.patch("ray._private.node.Node.start_api_server"),
    ):
        yield


@contextmanager
def _connected(address: str) -> Iterator[None]:
    """A caller's own connection is used as it is, and left open."""
    with ExitStack() as stack:
        if not ray.is_initialized():
            options: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
            stack.enter_context(mock.patch.dict(os.environ, {"RAY_BACKEND_LOG_LEVEL": "fatal", **os.environ}))
            if address == "local":
                token = {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex(32)}  # against other local users
                stack.enter_context(mock.patch.dict(os.environ, token))
                stack.enter_context(on_loopback())
                options |= {"include_dashboard": False, "object_store_memory": 2**28}
            stack.callback(ray.shutdown)
            try:
                ray.init(address, **options)
            except (ConnectionError, ValueError, RuntimeError) as error:
                raise TalegraphError(f"there is no Ray cluster at {address} ({error}): check the address") from error
        context = ray.data.DataContext.get_current().copy()
        context.enable_progress_bars = context.print_on_execution_start = False
        context.target_max_block_size = 1  # bytes, so that each record is sent as it ends
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        with ray.data.DataContext.current(context):
            yield
