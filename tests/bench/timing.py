"""Running the program, and timing it beside its peers."""

import json
import os
import subprocess
import time
from collections.abc import Callable

from mosaics import RUN

# HISTOLENS names a built program, which spares the check for a build that `run` makes first.
PROGRAM = os.environ.get("HISTOLENS", str(RUN))


def histolens(*arguments: object) -> dict:
    return json.loads(subprocess.check_output([PROGRAM, *map(str, arguments), "--json"]))


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def report(name: str, theirs: float, ours: float) -> None:
    print(f"{name:42} {theirs:8.2f} s, Histolens {ours:7.2f} s: {theirs / ours:.2f} times as fast", flush=True)
