"""Time t-SNE beside openTSNE with its defaults and all cores, on the first rows of a feature file."""

import argparse
import tempfile

import h5py
import numpy as np
from openTSNE import TSNE
from sklearn.neighbors import NearestNeighbors
from timing import histolens, report, seconds


def neighbours_kept(features: np.ndarray, points: np.ndarray) -> float:
    """Of each of 2,000 rows' ten nearest."""
    rows = np.random.default_rng(0).choice(len(features), 2000, replace=False)
    near = [NearestNeighbors(n_neighbors=11).fit(space).kneighbors(space[rows])[1] for space in (features, points)]
    return np.mean([len((set(a) & set(b)) - {row}) for row, a, b in zip(rows, *near, strict=True)]) / 10


def compare(features: np.ndarray, has_peer: bool) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        with h5py.File(f"{scratch}/rows.h5", "w") as file:
            file["features"] = features
        ours = seconds(lambda: histolens("tsne", f"{scratch}/rows.h5", "--out", f"{scratch}/map.csv"))
        kept = neighbours_kept(features, np.loadtxt(f"{scratch}/map.csv", delimiter=",", skiprows=1))
    print(f"{len(features)} points: Histolens {ours:.1f} s, neighbours kept {kept:.3f}", flush=True)
    if has_peer:
        points = []
        report("openTSNE", seconds(lambda: points.append(TSNE(n_jobs=-1, random_state=0).fit(features))), ours)
        print(f"openTSNE keeps {neighbours_kept(features, np.asarray(points[0])):.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("features", help="from histolens embed")
    parser.add_argument("--sizes", type=int, nargs="+", default=[5000, 50000])
    parser.add_argument("--alone", action="store_true", help="without openTSNE")
    args = parser.parse_args()
    with h5py.File(args.features) as file:
        features = np.random.default_rng(0).permutation(file["features"][()])
    for size in args.sizes:
        compare(features[:size], not args.alone)


if __name__ == "__main__":
    main()
