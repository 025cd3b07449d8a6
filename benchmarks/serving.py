"""Loads a server on loopback, beside `batch` with the same model: python -m benchmarks.serving DATA --model gpt2"""

import argparse
import itertools
import re
import subprocess
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx2
import psutil

from talegraph import Storyteller

from .commands import TALEGRAPH
from .keyword_sets import from_commongen

CLIENTS, SECONDS = 32, 120


def batch_rate(model: str, sets: list[list[str]]) -> float:
    """Return the stories a second of the loop that `batch` runs, with the model loaded."""
    with Storyteller(model=model) as teller:
        teller.pipeline.load_models(plots=False)
        start = time.perf_counter()
        return len(list(teller.tell_many(sets, seed=0))) / (time.perf_counter() - start)


def served_rate(model: str, sets: list[list[str]]) -> float:
    """Return the stories a second until the last answer, and print the statuses and the server's memory."""
    coming, statuses, refusals = itertools.cycle(sets), Counter[int](), list[float]()

    def ask() -> None:
        while time.perf_counter() < start + SECONDS:
            response = client.post("/tell", json={"keywords": next(coming)})
            statuses[response.status_code] += 1
            if response.status_code == 429:
                refusals.append(response.elapsed.total_seconds())
                time.sleep(1)

    with psutil.Popen(
        [TALEGRAPH, "serve", "--port", "0", "--model", model], stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            address = re.findall(r"http://\S+", server.stderr.readline())[0]
            with (
                httpx2.Client(base_url=address, timeout=600, trust_env=False) as client,
                ThreadPoolExecutor(CLIENTS) as pool,
            ):
                while not client.get("/health").json()["ready"]:
                    time.sleep(0.2)
                start, memory = time.perf_counter(), []
                clients = [pool.submit(ask) for _ in range(CLIENTS)]
                for _ in range(6):
                    time.sleep(SECONDS / 6)
                    memory.append(round(server.memory_info().rss / 1e9, 2))
                for each in clients:
                    each.result()
                seconds = time.perf_counter() - start
        finally:
            server.terminate()
    print(f"statuses {dict(statuses)}, the slowest 429 in {max(refusals, default=0):.2f} s, GB {memory}")
    return statuses[200] / seconds


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", required=True)
    parser.add_argument("--rows", type=int, default=36, help="for the batch")
    arguments = parser.parse_args()
    keywords = from_commongen(arguments.data / "keywords/commongen-lite.jsonl")[100:]
    served, batch = served_rate(arguments.model, keywords), batch_rate(arguments.model, keywords[: arguments.rows])
    print(f"stories an hour: served {3600 * served:.0f}, batch {3600 * batch:.0f}, ratio {served / batch:.2f}")
