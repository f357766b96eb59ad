"""Where the benchmarks keep their slides, and how they run the program."""

import argparse
import subprocess
import sys
from pathlib import Path

BENCH = Path(__file__).resolve().parent
ROOT = BENCH.parents[1]
RUN = ROOT / "run"


def parser(description: str | None) -> argparse.ArgumentParser:
    result = argparse.ArgumentParser(description=description)
    result.add_argument("patches", type=Path, help="a PatchCamelyon split, with folders 0 and 1")
    result.add_argument("--slides", type=Path, default=ROOT / "build" / "mosaics", help="where mosaics are kept")
    return result


def mosaic(
    args: argparse.Namespace, tissue_mm2: int = 20, lesions: int = 5, seed: int = 0, sizes_mm: tuple[float, ...] = ()
) -> Path:
    """Make the slide unless it is there. Its outlines are written last, so they mark it as whole."""
    kind = f"{len(sizes_mm)}sizes" if sizes_mm else f"{lesions}lesions"
    slide: Path = args.slides / f"{args.patches.resolve().name}-{tissue_mm2}mm2-{kind}-{seed}.tif"
    if not slide.with_suffix(".xml").exists():
        slide.parent.mkdir(parents=True, exist_ok=True)
        options = [f"--tissue-mm2={tissue_mm2}", f"--lesions={lesions}", f"--seed={seed}"]
        options += ["--sizes-mm", *map(str, sizes_mm)] if sizes_mm else []
        command = [sys.executable, str(BENCH / "make_mosaic.py"), args.patches, str(slide), *options]
        subprocess.run(command, check=True, stdout=sys.stderr)
    return slide
