"""Compare the candidates' sizes with those of the lesions that were drawn into mosaics."""

import json
import statistics
import subprocess
import tempfile
from pathlib import Path

import shapely
from mosaic_truth import drawn_lesions, longest_extent
from mosaics import RUN, mosaic, parser

SIZES_MM = (0.1, 0.15, 0.18, 0.25, 0.3, 0.4, 0.6, 1.0, 1.5, 1.8, 2.2, 3.0)
BANDS_MM = ((0, 0.2), (0.2, 0.5), (0.5, 2), (2, 9), (0, 9))


def size_class(size_mm: float) -> int:
    return (size_mm > 0.2) + (size_mm > 2)


def measure(slide: Path) -> list[tuple[float, float | None]]:
    """Return each lesion's size, and that of the largest candidate on it."""
    with tempfile.TemporaryDirectory() as out:
        subprocess.run([RUN, "detect", slide, "--out", out], check=True, stdout=subprocess.DEVNULL)
        results = Path(out) / slide.stem
        mpp = json.loads((results / "summary.json").read_text())["slide"]["mpp"]
        features = json.loads((results / "lesions.geojson").read_text())["features"]
    found = [(shapely.geometry.shape(f["geometry"]), f["properties"]["measurements"]["length_mm"]) for f in features]
    return [
        (longest_extent(lesion) * mpp / 1000, max((mm for one, mm in found if one.intersects(lesion)), default=None))
        for lesion in drawn_lesions(slide)
    ]


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--count", type=int, default=6, help="mosaics, each with a lesion of every size")
    args = options.parse_args()
    pairs = [pair for seed in range(args.count) for pair in measure(mosaic(args, 60, seed=seed, sizes_mm=SIZES_MM))]
    for low, high in BANDS_MM:
        band = [(true, size) for true, size in pairs if low < true <= high]
        found = [(true, size) for true, size in band if size is not None]
        errors = [size - true for true, size in found] or [float("nan")]
        print(
            f"{low} to {high} mm: {len(band)} lesions, {len(found)} found, "
            f"{sum(abs(size - true) <= max(0.1, 0.1 * true) for true, size in found)} within 10% or 0.1 mm, "
            f"{sum(size_class(size) == size_class(true) for true, size in found)} in the right class; "
            f"mean error {statistics.mean(errors):+.3f} mm, mean absolute {statistics.mean(map(abs, errors)):.3f} mm"
        )


if __name__ == "__main__":
    main()
