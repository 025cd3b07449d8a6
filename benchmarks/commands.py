"""Times commands as whole processes, on the graph in TALEGRAPH_HOME: python -m benchmarks.commands"""

import statistics
import subprocess
import sys
import time
from pathlib import Path

TALEGRAPH = Path(sys.executable).parent / "talegraph"
TWELVE = "harbor nurse storm borrow candle train honest uncle climb soup letter wolf"
RUNS = {
    "--help": 9,
    "plan lantern": 9,
    "plan love cat beer nap": 9,
    "plan lanterrns quokkas": 9,
    f"plan {TWELVE}": 9,
    "tell love cat beer nap --seed 1": 3,
    "continue The tide went out. --seed 1": 1,
}


def seconds(command: str) -> float:
    """Return how long the command takes from start to exit."""
    start = time.perf_counter()
    subprocess.run([TALEGRAPH, *command.split()], check=True, capture_output=True)
    return time.perf_counter() - start


if __name__ == "__main__":
    seconds("plan start")  # builds the store if need be
    for command, runs in RUNS.items():
        times = [seconds(command) for _ in range(runs)]
        print(f"median {statistics.median(times):5.2f} s, max {max(times):5.2f} s: {command}", flush=True)
