"""Score the bundled detector on a split's patches, and on mosaics made of them."""

import csv
import json
import subprocess
import tempfile
from pathlib import Path

from mosaic_truth import judge
from mosaics import RUN, mosaic, parser
from sklearn.metrics import roc_auc_score


def patch_auc(patches: Path, precision: str, table: Path) -> str:
    command = [str(RUN), "classify", str(patches), "--out", str(table), "--precision", precision, "--json"]
    used = json.loads(subprocess.check_output(command))["precision"]
    with table.open(encoding="utf-8") as file:
        rows = list(csv.reader(file))[1:]
    auc = roc_auc_score([Path(row[0]).parent.name == "1" for row in rows], [float(row[-1]) for row in rows])
    return f"AUC {auc:.4f} on {len(rows)} patches in {used}"


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--count", type=int, default=3, help="normal mosaics, and as many with tumour")
    args = options.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for precision in ("auto", "float32"):
            print(patch_auc(args.patches, precision, Path(scratch) / "scores.csv"))
        for seed in range(1, 2 * args.count + 1):
            slide = mosaic(args, lesions=0 if seed <= args.count else 5, seed=seed)
            subprocess.run([RUN, "detect", slide, "--out", scratch], check=True, stdout=subprocess.DEVNULL)
            outcome = judge(slide, Path(scratch) / slide.stem)
            lesions = [f"{one.length_mm:.2f} mm {'found' if one.found else 'MISSED'}" for one in outcome.lesions]
            print(
                f"{slide.stem}: score {outcome.score:.2f}, {outcome.candidates} candidates "
                f"({outcome.false_candidates} false), analysed {outcome.tissue_analysed:.1%} of tissue "
                f"and {outcome.tumour_analysed:.1%} of tumour; {', '.join(lesions) or 'no lesions'}"
            )


if __name__ == "__main__":
    main()
