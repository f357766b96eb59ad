"""Time from `./run SLIDE` until tissue is on a 1920 x 1080 screen, by watching the pixels of an Xvfb server."""

import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from mosaics import RUN, mosaic, parser

WIDTH, HEIGHT = 1920, 1080


def shows_tissue(screen: np.ndarray) -> bool:
    """Whether a twentieth of the screen is pink or purple, which no part of the window is."""
    blue, green, red = (screen[::16, ::16, channel].astype(int) for channel in range(3))
    return bool(((red > green + 20) & (blue > green + 20)).mean() > 0.05)


def time_start(slide: Path, display: str, screen: np.ndarray) -> float:
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"DISPLAY": display, "XDG_DATA_HOME": home, "XDG_CONFIG_HOME": home}
        while shows_tissue(screen):
            time.sleep(0.05)
        start = time.perf_counter()
        with subprocess.Popen([RUN, slide], env=environment) as viewer:
            while not shows_tissue(screen):
                if viewer.poll() is not None:
                    raise SystemExit("the viewer ended")
                time.sleep(0.005)
            seconds = time.perf_counter() - start
            viewer.kill()
    return seconds


def main() -> None:
    slide = mosaic(parser(__doc__).parse_args(), tissue_mm2=200)
    subprocess.run([RUN, "--version"], check=True)  # builds the program if need be
    with tempfile.TemporaryDirectory() as folder:
        command = ["Xvfb", "-displayfd", "1", "-noreset", "-fbdir", folder, "-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                display = ":" + server.stdout.readline().strip()
                memory = np.memmap(Path(folder) / "Xvfb_screen0", mode="r")
                screen = memory[-WIDTH * HEIGHT * 4 :].reshape(HEIGHT, WIDTH, 4)
                times = [time_start(slide, display, screen) for _ in range(7)]
            finally:
                server.terminate()
    print(f"tissue on screen: median {statistics.median(times):.2f} s, longest {max(times):.2f} s")


if __name__ == "__main__":
    main()
