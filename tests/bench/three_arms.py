"""Train the paper's three arms on a tenth of PatchCamelyon's labels, and score each on the test patches.

The rest of `train` is the unlabelled data. `valid` chooses each run's checkpoint. Further options go to `train`.
"""

import argparse
import csv
import random
import statistics
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from sklearn.metrics import roc_auc_score
from timing import PROGRAM

ARMS = {"supervised": ["--gamma", "0"], "contrastive": [], "semi-supervised": ["--unlabelled", "rest"]}


def split_labels(train: Path, folder: Path, seed: int) -> None:
    (folder / "rest").mkdir(parents=True)
    for label in "01":
        (folder / "labelled" / label).mkdir(parents=True)
        images = sorted((train / label).iterdir())
        random.Random(seed).shuffle(images)
        for index, image in enumerate(images):
            link = (
                folder / "labelled" / label / image.name
                if index < len(images) // 10
                else folder / "rest" / f"{label}-{image.name}"
            )
            link.symlink_to(image)


def test_auc(args: argparse.Namespace, folder: Path, arm: str, seed: int) -> float:
    model, scores = f"{arm}.safetensors", folder / f"{arm}.csv"
    data = ["--patches", "labelled", "--valid", args.pcam / "valid", "--mpp", "0.972"]
    train = ["train", *data, "--recipe", "paper", *ARMS[arm], "--seed", str(seed), "--out", model, *args.options]
    classify = ["classify", args.pcam / "test", "--model", model, "--orientations", "8", "--out", scores]
    for command in (train, classify):
        subprocess.run([PROGRAM, *command, "--precision", "float32"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    rows = list(csv.DictReader(scores.open()))
    return roc_auc_score([Path(row["path"]).parent.name == "1" for row in rows], [float(row["prob_1"]) for row in rows])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pcam", type=lambda text: Path(text).resolve(), help="with train, valid and test in it")
    parser.add_argument("--jobs", type=int, default=1, help="runs at a time")
    args, options = parser.parse_known_args()
    args.options = options
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(args.jobs) as pool:
        folders = {seed: Path(scratch) / str(seed) for seed in (1, 2, 3)}
        for seed, folder in folders.items():
            split_labels(args.pcam / "train", folder, seed)
        runs = {
            arm: [pool.submit(test_auc, args, folder, arm, seed) for seed, folder in folders.items()] for arm in ARMS
        }
        for arm, futures in runs.items():
            aucs = [future.result() for future in futures]
            print(
                f"{arm:16} test AUC {statistics.mean(aucs):.3f} ± {statistics.stdev(aucs):.3f}",
                *(f"{x:.4f}" for x in aucs),
                flush=True,
            )


if __name__ == "__main__":
    main()
