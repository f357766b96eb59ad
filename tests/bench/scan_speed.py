"""Time `histolens detect` beside baseline_scan.py, each as a whole process."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from mosaics import BENCH, RUN, mosaic, parser


def measure(command: list[str | Path]) -> tuple[float, float]:
    """Return the seconds taken and the peak memory in GB."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command} failed")
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e9


def detect(slide: Path) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as out:
        return measure([RUN, "detect", slide, "--out", out])


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--rounds", type=int, default=3, help="the median is reported")
    args = options.parse_args()
    large, small = mosaic(args, tissue_mm2=200), mosaic(args)
    detect(small)  # builds the program if need be
    rounds = [
        (measure([sys.executable, BENCH / "baseline_scan.py", large]), detect(large), detect(small))
        for _ in range(args.rounds)
    ]
    medians = []
    names = ("baseline, 200 mm²", "histolens, 200 mm²", "histolens, 20 mm²")
    for name, runs in zip(names, zip(*rounds, strict=True), strict=True):
        medians.append(statistics.median(seconds for seconds, _ in runs))
        print(f"{name:20} {medians[-1]:6.2f} s, peak {max(memory for _, memory in runs):.2f} GB")
    print(f"{medians[0] / medians[1]:.1f} times as fast as the baseline")
    print(f"ten times the tissue takes {medians[1] / medians[2]:.1f} times as long")


if __name__ == "__main__":
    main()
