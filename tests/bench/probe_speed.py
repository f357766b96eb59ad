"""Time 100 probe repeats on cached features beside scikit-learn's, with as many jobs as there are cores."""

import argparse
import tempfile
import warnings
from pathlib import Path

import h5py
import numpy as np
from joblib import Parallel, delayed
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from timing import histolens, report, seconds


def repeat(features: np.ndarray, labels: np.ndarray, head: str, seed: int) -> tuple[float, float]:
    warnings.simplefilter("ignore")
    known, unseen, known_labels, unseen_labels = train_test_split(
        features, labels, test_size=0.2, stratify=labels, random_state=seed
    )
    if head == "mlp":
        classifier = MLPClassifier(early_stopping=True, validation_fraction=1 / 8, random_state=seed)
    else:
        known, _, known_labels, _ = train_test_split(
            known, known_labels, test_size=1 / 8, stratify=known_labels, random_state=seed
        )
        classifier = LogisticRegression()
    shares = make_pipeline(StandardScaler(), classifier).fit(known, known_labels).predict_proba(unseen)
    return f1_score(unseen_labels, shares.argmax(1), average="weighted"), roc_auc_score(
        unseen_labels, shares, multi_class="ovr"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("classes", type=Path, help="one folder of images for each class")
    parser.add_argument("model")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        histolens("embed", args.classes, "--model", args.model, "--out", f"{scratch}/features.h5")
        with h5py.File(f"{scratch}/features.h5") as file:
            features = file["features"][()]
            labels = np.unique([Path(path).parent.name for path in file["paths"].asstr()], return_inverse=True)[1]
    histolens("probe", args.classes, "--model", args.model, "--repeats", 1)  # fills the cache
    pool = Parallel(-1)
    pool(delayed(repeat)(features, labels, "linear", seed) for seed in range(4))  # starts its workers

    def compare(head: str) -> None:
        ours, theirs = {}, []
        our_time = seconds(lambda: ours.update(histolens("probe", args.classes, "--model", args.model, "--head", head)))
        report(
            f"scikit-learn, {head}",
            seconds(lambda: theirs.extend(pool(delayed(repeat)(features, labels, head, seed) for seed in range(100)))),
            our_time,
        )
        print(f"weighted F1 {np.mean(theirs, 0)[0]:.4f}, Histolens {ours['f1_weighted']['mean']:.4f}")

    compare("mlp")
    compare("linear")


if __name__ == "__main__":
    main()
