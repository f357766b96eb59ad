"""Time a ResNet-18's scan of a mosaic beside its peers, on the same windows, and compare scores with WSInfer's.

Histolens is timed as a whole process, with finding the tissue and writing all results. The peers are given its
windows, and their imports are not timed.
"""

import csv
import json
import tempfile
from collections.abc import Callable
from pathlib import Path

import h5py
import numpy as np
import torch
import torchvision
from baseline_scan import Windows
from mosaics import mosaic, parser
from safetensors.torch import load_file
from timing import histolens, report, seconds


def write_wsinfer_model(trained: Path, folder: Path) -> torch.nn.Module:
    net = torchvision.models.resnet18(num_classes=2).eval()
    net.load_state_dict(load_file(trained))
    steps = [
        {"name": "Resize", "arguments": {"size": 96}},
        {"name": "ToTensor"},
        {"name": "Normalize", "arguments": {"mean": [0.5] * 3, "std": [0.5] * 3}},
    ]
    config = {"spec_version": "1.0", "architecture": "resnet18", "num_classes": 2, "class_names": ["normal", "tumour"]}
    folder.mkdir()
    (folder / "config.json").write_text(
        json.dumps(config | {"patch_size_pixels": 96, "spacing_um_px": 0.972, "transform": steps})
    )
    torch.jit.script(net).save(folder / "torchscript_model.pt")
    return net


def table(path: Path) -> np.ndarray:
    return np.array(list(csv.reader(path.open()))[1:], float)


def detect(slide: Path, model: Path, out: Path, precision: str) -> np.ndarray:
    used = histolens("detect", slide, "--model", model, "--precision", precision, "--out", out)["slides"][0][
        "settings"
    ]["precision"]
    windows = table(out / slide.stem / "windows.csv")
    print(f"{slide.name}: {len(windows)} windows in {used}")
    return windows


def wsinfer_scan(slide: Path, model: Path, windows: np.ndarray, out: Path) -> Callable[[], np.ndarray]:
    from wsinfer.modellib.models import LocalModelTorchScript
    from wsinfer.modellib.run_inference import run_inference
    from wsinfer_zoo.client import ModelConfiguration

    for name in ("slides", "patches"):
        (out / name).mkdir(parents=True)
    (out / "slides" / slide.name).symlink_to(slide.resolve())
    with h5py.File(out / "patches" / f"{slide.stem}.h5", "w") as file:
        file.create_dataset("coords", data=windows[:, :2].astype(int)).attrs.update(
            patch_level=0, patch_size=int(windows[0, 2])
        )
    config = ModelConfiguration.from_dict(json.loads((model / "config.json").read_text()))

    def scan() -> np.ndarray:
        run_inference(
            out / "slides", out, LocalModelTorchScript(config, str(model / "torchscript_model.pt")), num_workers=2
        )
        return table(out / "model-outputs-csv" / f"{slide.stem}.csv")

    return scan


def loader(slide: Path, windows: np.ndarray, workers: int = 0) -> torch.utils.data.DataLoader:
    data = Windows(str(slide), 96, 96, 0.972)
    data.corners = windows[:, :2].astype(int).tolist()
    return torch.utils.data.DataLoader(data, batch_size=64, num_workers=workers)


def openvino_scans(slide: Path, net: torch.nn.Module, windows: np.ndarray) -> dict[str, Callable[[], object]]:
    """Converting and quantising are not timed either."""
    import nncf
    import openvino

    sample = next(iter(loader(slide, windows[:: len(windows) // 64])))
    exact = openvino.convert_model(net, example_input=sample)
    models = {"OpenVINO": exact, "OpenVINO, int8 by NNCF": nncf.quantize(exact.clone(), nncf.Dataset([sample.numpy()]))}
    compiled = {name: openvino.compile_model(model, "CPU") for name, model in models.items()}
    return {
        name: lambda run=run: [run(batch.numpy()) for batch in loader(slide, windows)] for name, run in compiled.items()
    }


def tiatoolbox_scan(slide: Path, net: torch.nn.Module, windows: np.ndarray) -> Callable[[], object]:
    """Its reader and its classifier's own inference step, since its engine takes no list of windows."""
    from tiatoolbox.models.architecture.vanilla import CNNModel
    from tiatoolbox.wsicore.wsireader import WSIReader

    model = CNNModel("resnet18", num_classes=2).eval()
    model.feat_extract, model.classifier = torch.nn.Sequential(*list(net.children())[:-2]), net.fc

    def scan() -> None:
        reader = WSIReader.open(slide)
        for corners in np.array_split(windows[:, :2].astype(int), len(windows) // 64):
            tiles = np.stack([reader.read_rect(corner, (96, 96), resolution=0.972, units="mpp") for corner in corners])
            model.infer_batch(model, torch.from_numpy(tiles / np.float32(127.5) - 1), device="cpu")

    return scan


def main() -> None:
    options = parser(__doc__)
    options.add_argument("model", type=Path, help="from: histolens train --patches pcam/train --arch resnet18")
    options.add_argument("--real", type=Path, help="a real slide on which to compare with WSInfer")
    options.add_argument("--tissue-mm2", type=int, default=50)
    args = options.parse_args()
    slide = mosaic(args, tissue_mm2=args.tissue_mm2)
    with tempfile.TemporaryDirectory() as name, torch.no_grad():
        scratch = Path(name)
        model = scratch / "model"
        net = write_wsinfer_model(args.model, model)
        if args.real:
            exact = detect(args.real, model, scratch / "real", "float32")
            gaps = np.abs(wsinfer_scan(args.real, model, exact, scratch / "theirs")()[:, -1] - exact[:, -1])
            print(f"against WSInfer: {gaps.mean():.4f} on average, {gaps.max():.4f} at most")
            print(f"scores from {exact[:, -1].min():.2f} to {exact[:, -1].max():.2f}")
        exact = detect(slide, model, scratch / "exact", "float32")
        ours = seconds(lambda: detect(slide, model, scratch / "fast", "auto"))
        gaps = np.abs(table(scratch / "fast" / slide.stem / "windows.csv")[:, -1] - exact[:, -1])
        print(f"auto against float32: {gaps.mean():.4f} on average, {gaps.max():.4f} at most")
        report("baseline_scan.py", seconds(lambda: [net(batch).softmax(1) for batch in loader(slide, exact)]), ours)
        report("WSInfer", seconds(wsinfer_scan(slide, model, exact, scratch / "wsinfer")), ours)
        for peer, scan in (
            openvino_scans(slide, net, exact) | {"TIAToolbox": tiatoolbox_scan(slide, net, exact)}
        ).items():
            report(peer, seconds(scan), ours)


if __name__ == "__main__":
    main()
