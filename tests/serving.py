import os
import re
import subprocess
from contextlib import contextmanager

import httpx2

from .conftest import TALEGRAPH


@contextmanager
def serving(teller, home, *options, **variables):
    """Yields a client of a real server on a free loopback port. Its home shares the teller's models."""
    teller.pipeline.load_models(plots=False)
    for name in ("compiled", "models", "events"):
        (teller.home / name).mkdir(exist_ok=True)
        (home / name).symlink_to(teller.home / name)
    command = [TALEGRAPH, "serve", "--port", "0", "--drafts", "2", *options]
    env = os.environ | {"TALEGRAPH_HOME": str(home), **variables}
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = re.search(r"http://\S+", process.stderr.readline())[0]
            with httpx2.Client(base_url=address, timeout=240, trust_env=False) as client:
                yield client
        finally:
            process.terminate()
            log = process.communicate(timeout=60)[1]
    assert "Traceback" not in log, log
