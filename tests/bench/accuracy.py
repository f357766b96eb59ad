"""Score a detector on a split's patches, as they are and disturbed, and on mosaics made of them."""

import csv
import io
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from mosaic_truth import judge
from mosaics import mosaic, parser
from PIL import Image, ImageFilter
from skimage.color import hed_from_rgb, rgb_from_hed
from sklearn.metrics import roc_auc_score
from timing import histolens


def restained(image: Image.Image, haematoxylin: float, eosin: float) -> Image.Image:
    densities = -np.log(np.maximum(np.asarray(image), 1) / 255)
    changed = (densities @ hed_from_rgb * [haematoxylin, eosin, 1]) @ rgb_from_hed
    return Image.fromarray(np.round(255 * np.exp(-changed).clip(0, 1)).astype(np.uint8))


def compressed(image: Image.Image, quality: int) -> Image.Image:
    file = io.BytesIO()
    image.save(file, "JPEG", quality=quality)
    return Image.open(file)


DISTURBANCES: dict[str, Callable[[Image.Image], Image.Image]] = {
    "both stains 30% weaker": lambda image: restained(image, 0.7, 0.7),
    "both stains 30% stronger": lambda image: restained(image, 1.3, 1.3),
    "more haematoxylin, less eosin": lambda image: restained(image, 1.3, 0.7),
    "less haematoxylin, more eosin": lambda image: restained(image, 0.7, 1.3),
    "blur of 0.5 px": lambda image: image.filter(ImageFilter.GaussianBlur(0.5)),
    "blur of 1 px": lambda image: image.filter(ImageFilter.GaussianBlur(1)),
    "JPEG quality 50": lambda image: compressed(image, 50),
    "JPEG quality 25": lambda image: compressed(image, 25),
}


def patch_auc(patches: Path, table: Path, *options: str) -> str:
    used = histolens("classify", patches, "--out", table, *options)["precision"]
    with table.open(encoding="utf-8") as file:
        rows = list(csv.reader(file))[1:]
    auc = roc_auc_score([Path(row[0]).parent.name == "1" for row in rows], [float(row[-1]) for row in rows])
    return f"AUC {auc:.4f} on {len(rows)} patches in {used}"


def report_patches(patches: Path, scratch: Path, model: list[str]) -> None:
    for precision in ("auto", "float32"):
        print(patch_auc(patches, scratch / "scores.csv", "--precision", precision, *model))
    for name, disturb in DISTURBANCES.items():
        for path in patches.glob("[01]/*"):
            copy = scratch / "disturbed" / path.parent.name / f"{path.stem}.png"
            copy.parent.mkdir(parents=True, exist_ok=True)
            disturb(Image.open(path)).save(copy, compress_level=1)
        print(f"{name}: {patch_auc(scratch / 'disturbed', scratch / 'scores.csv', *model)}")


def report_mosaics(slides: list[Path], scratch: Path, model: list[str]) -> None:
    (scratch / "truth").mkdir()
    for slide in slides:
        histolens("detect", slide, "--out", scratch / "results", *model)
        (scratch / "truth" / f"{slide.stem}.xml").symlink_to(slide.with_suffix(".xml").resolve())
        outcome = judge(slide, scratch / "results" / slide.stem)
        lesions = [f"{one.length_mm:.2f} mm {'found' if one.found else 'MISSED'}" for one in outcome.lesions]
        print(
            f"{slide.stem}: score {outcome.score:.2f}, {outcome.candidates} candidates "
            f"({outcome.false_candidates} false), analysed {outcome.tissue_analysed:.1%} of tissue "
            f"and {outcome.tumour_analysed:.1%} of tumour; {', '.join(lesions) or 'no lesions'}"
        )
    scores = histolens("evaluate", "--detections", scratch / "results", "--annotations", scratch / "truth")
    print(f"FROC {scores['froc']:.3f} over {scores['lesions']} lesions, and slide AUC {scores['auc']:.3f}")


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--count", type=int, default=3, help="normal mosaics, and as many with tumour")
    options.add_argument("--model", help="another than the bundled detector")
    args = options.parse_args()
    model = ["--model", args.model] if args.model else []
    with tempfile.TemporaryDirectory() as scratch:
        report_patches(args.patches, Path(scratch), model)
        seeds = range(1, 2 * args.count + 1)
        slides = [mosaic(args, lesions=0 if seed <= args.count else 5, seed=seed) for seed in seeds]
        report_mosaics(slides, Path(scratch), model)


if __name__ == "__main__":
    main()
