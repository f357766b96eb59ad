"""Convert annotation files to GeoJSON, ASAP XML and back, and let Shapely judge each geometry and area."""

import json
import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

from shapely.geometry import shape

RUN = Path(__file__).resolve().parents[2] / "run"


def area(path: Path) -> float:
    geometries = [shape(feature["geometry"]) for feature in json.loads(path.read_text())["features"]]
    assert geometries, f"{path} is empty"
    assert all(geometry.is_valid for geometry in geometries), f"{path} has an invalid geometry"
    return sum(geometry.area for geometry in geometries)


def main() -> None:
    changes = []
    for source in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as folder:
            first, asap, last = (Path(folder) / name for name in ("first.geojson", "asap.xml", "last.geojson"))
            for step in pairwise([source, first, asap, last]):
                subprocess.run([RUN, "convert", *step], check=True, capture_output=True)
            changes.append(abs(area(last) - area(first)) / max(area(first), 1))
    print(f"{len(changes)} files, all valid; the largest change in area is {max(changes):.5%}")


if __name__ == "__main__":
    main()
