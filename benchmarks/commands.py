"""Times commands as whole processes, each on a small and a large input, on the graph in TALEGRAPH_HOME.

python -m benchmarks.commands DATA [NAME…]

DATA is the folder of the real-data tests. A command that is timed more than once is first run untimed.
"""

import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from .keyword_sets import from_commongen

TALEGRAPH = Path(sys.executable).parent / "talegraph"
TWELVE = "harbor nurse storm borrow candle train honest uncle climb soup letter wolf"
LONG = ", and then ".join(["the ferry left the island without its captain"] * 9)
DEV, TEST = "{data}/stories/rocstories-dev.csv.gz", "{data}/stories/rocstories-test.csv.gz"
RUNS = {
    "help": [("--help", 5)],
    "plan": [("plan lantern", 5), (f"plan {TWELVE}", 5)],
    "paths": [("paths cat nap", 5), ("paths person water", 5)],
    "gpt2": [(f"tell {words} --model gpt2 --seed {{run}}", 2) for words in ("kettle guest spill", TWELVE)],
    "smollm": [(f"tell {words} --model smollm --seed {{run}}", 2) for words in ("kettle guest spill", TWELVE)],
    "continue": [(f"continue {text} --model smollm --seed 1", 1) for text in ("The tide went out.", LONG)],
    "load": [
        ("load conceptnet {data}/conceptnet/official-excerpt.csv.gz", 1),
        ("load conceptnet {data}/conceptnet/assertions-en.csv.gz", 1),
        ("load wordnet {data}/wordnet/wordnet-3.0.tar.gz", 1),
    ],
    "eval": [(f"eval {TEST} --limit 20 -o {{scratch}}/scores", 1), (f"eval {TEST} -o {{scratch}}/scores", 1)],
    "train": [(f"train {DEV} --limit {count} -o {{scratch}}/adapter", 1) for count in (8, 160)],
    "batch": [("batch {scratch}/48.txt -o {scratch}/out.jsonl --seed 1 --model gpt2", 1)],
    "batch-smollm": [("batch {scratch}/18.txt -o {scratch}/out.jsonl --seed 1 --model smollm", 1)],
}


def measure(command: str, data: Path, run: int) -> tuple[float, float]:
    """Return the seconds from the command's start to its exit, and its peak memory in GB."""
    sets = from_commongen(data / "keywords/commongen-lite.jsonl")
    with tempfile.TemporaryDirectory() as scratch:
        for count in (18, 48):
            Path(scratch, f"{count}.txt").write_text("\n".join(map(", ".join, sets[100 : 100 + count])))
        words = command.format(data=shlex.quote(str(data)), scratch=shlex.quote(scratch), run=run)
        home = {"TALEGRAPH_HOME": scratch} if command.startswith("load") else {}
        start, quiet = time.perf_counter(), {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen([TALEGRAPH, *shlex.split(words)], env=os.environ | home, **quiet)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise RuntimeError(f"talegraph {words} failed")
        return time.perf_counter() - start, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9


if __name__ == "__main__":
    for name in sys.argv[2:] or RUNS:
        for at, (command, runs) in enumerate(RUNS[name]):
            first = 0 if runs > 1 and not at else 1
            times, peaks = zip(
                *[measure(command, Path(sys.argv[1]), run) for run in range(first, runs + 1)][-runs:], strict=True
            )
            print(
                f"median {statistics.median(times):.2f} s, max {max(times):.2f} s, {max(peaks):.1f} GB: {command:.60}",
                flush=True,
            )
