"""Time `histolens export-rois` beside a script of openslide-python and Pillow, and compare their pixels."""

import csv
import json
import math
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import openslide
from mosaics import RUN, mosaic, parser
from PIL import Image, ImageDraw

TILE = 256


def outline(slide: Path) -> list[tuple[float, float]]:
    """Return a wavy ring in the middle of the slide, around a little more than 5,000 tiles."""
    width, height = openslide.OpenSlide(slide).dimensions
    angles = [2 * math.pi * step / 720 for step in range(720)]
    radii = [TILE * (40 + 2 * math.sin(9 * angle)) for angle in angles]
    return [
        (round(width / 2 + radius * math.cos(angle)), round(height / 2 + radius * math.sin(angle)))
        for angle, radius in zip(angles, radii, strict=True)
    ]


def baseline(
    slide: Path, ring: list[tuple[float, float]], corners: list[tuple[int, int]], out: Path, kind: str
) -> None:
    """Write the tiles. It is told where they are, which Histolens has to work out."""
    out.mkdir()
    reader = openslide.OpenSlide(slide)
    options = {"quality": 95, "subsampling": 0} if kind == "jpg" else {}
    for x, y in corners:
        reader.read_region((x, y), 0, (TILE, TILE)).convert("RGB").save(out / f"{x}_{y}.{kind}", **options)
        mask = Image.new("L", (TILE, TILE))
        ImageDraw.Draw(mask).polygon([(a - x - 0.5, b - y - 0.5) for a, b in ring], fill=1)
        mask.save(out / f"{x}_{y}_mask.png")


def pixels(path: Path) -> np.ndarray:
    return np.asarray(Image.open(path)).astype(int)


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--format", default="png", choices=["png", "jpg"])
    options.add_argument("--rounds", type=int, default=3, help="the median is reported")
    args = options.parse_args()
    slide = mosaic(args, tissue_mm2=200)
    ring = outline(slide)
    subprocess.run([RUN, "--version"], check=True)  # builds the program if need be
    with tempfile.TemporaryDirectory() as folder:
        shapes, ours, theirs = (Path(folder) / name for name in ("ring.geojson", "ours", "theirs"))
        shapes.write_text(json.dumps({"type": "Feature", "geometry": {"type": "Polygon", "coordinates": [ring]}}))
        command = [RUN, "export-rois", slide, "--annotations", shapes, "--out", ours, f"--tile={TILE}"]
        rounds = []
        for _ in range(args.rounds):
            shutil.rmtree(ours, ignore_errors=True)
            shutil.rmtree(theirs, ignore_errors=True)
            start = time.perf_counter()
            subprocess.run([*command, "--format", args.format], check=True, capture_output=True)
            middle = time.perf_counter()
            rows = list(csv.DictReader((ours / "manifest.csv").read_text().splitlines()))
            baseline(slide, ring, [(int(row["x"]), int(row["y"])) for row in rows], theirs, args.format)
            rounds.append((middle - start, time.perf_counter() - middle))
        largest = differing = 0
        for row in rows:
            stem = f"{theirs}/{row['x']}_{row['y']}"
            largest = max(largest, np.abs(pixels(ours / row["path"]) - pixels(Path(f"{stem}.{args.format}"))).max())
            differing += (pixels(ours / row["mask"]) != pixels(Path(f"{stem}_mask.png"))).sum()
        sizes = [sum(file.stat().st_size for file in out.rglob("*.*")) / 1e6 for out in (ours, theirs)]
    seconds = [statistics.median(times) for times in zip(*rounds, strict=True)]
    print(f"{len(rows)} tiles: histolens {seconds[0]:.2f} s, {sizes[0]:.0f} MB")
    print(f"the script {seconds[1]:.2f} s, {sizes[1]:.0f} MB: {seconds[1] / seconds[0]:.1f} times as long")
    print(f"images differ by at most {largest} of 255, and {differing / len(rows) / TILE**2:.4%} of the masks' pixels")


if __name__ == "__main__":
    main()
