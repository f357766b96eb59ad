"""Compare features and logits with timm's and transformers' for four models from the hub, on real tiles."""

import argparse
import csv
import tempfile
from pathlib import Path

import h5py
import numpy as np
import timm
import torch
import transformers as hf
from huggingface_hub import snapshot_download
from PIL import Image
from timing import histolens

MODELS = ["timm/resnet18.a1_in1k", "timm/resnet50.a1_in1k", "google/vit-base-patch16-224", "facebook/dinov2-small"]


@torch.no_grad()
def their_outputs(name: str, images: np.ndarray) -> tuple[np.ndarray, np.ndarray | None]:
    def normalised(mean: list[float], std: list[float]) -> torch.Tensor:
        return torch.tensor((images / 255 - mean) / std, dtype=torch.float32).permute(0, 3, 1, 2)

    if name.startswith("timm"):
        net = timm.create_model(f"hf_hub:{name}", pretrained=True).eval()
        features = net.forward_head(
            net.forward_features(normalised(net.pretrained_cfg["mean"], net.pretrained_cfg["std"])), True
        )
        return features.numpy(), net.fc(features).numpy()
    processor = hf.AutoImageProcessor.from_pretrained(name)
    net = (hf.AutoModel if "dino" in name else hf.AutoModelForImageClassification).from_pretrained(name).eval()
    tokens = net.base_model(normalised(processor.image_mean, processor.image_std)).last_hidden_state
    return tokens[:, 1:].mean(1).numpy(), None if "dino" in name else net.classifier(tokens[:, 0]).numpy()


def compare(name: str, folder: Path, images: np.ndarray) -> None:
    model = snapshot_download(name, allow_patterns=["*.json", "model.safetensors"])
    features, logits = their_outputs(name, images)

    def embedded(precision: str) -> np.ndarray:
        histolens("embed", folder, "--model", model, "--precision", precision, "--out", folder / "out.h5")
        with h5py.File(folder / "out.h5") as file:
            return file["features"][()]

    line = f"{name:30} features {np.abs(embedded('float32') - features).max():.1e}"
    if logits is not None:
        histolens("classify", folder, "--model", model, "--precision", "float32", "--out", folder / "out.csv")
        ours = np.log(np.array([row[1:] for row in list(csv.reader((folder / "out.csv").open()))[1:]], float))
        line += (
            f", logits {np.abs(ours - ours.mean(1, keepdims=True) - logits + logits.mean(1, keepdims=True)).max():.1e}"
        )
    for precision in ["int8"] + (["bf16"] if torch.cpu._is_avx512_bf16_supported() else []):
        cosines = torch.cosine_similarity(torch.tensor(embedded(precision)), torch.tensor(features))
        line += f", cosine in {precision} {cosines.mean():.4f}"
    print(line, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tiles", type=Path, help="a folder with JPEG tiles in or below it")
    paths = sorted(parser.parse_args().tiles.rglob("*.jpg"))
    images = [Image.open(path).resize((224, 224)) for path in paths[:: len(paths) // 24][:24]]
    with tempfile.TemporaryDirectory() as scratch:
        for index, image in enumerate(images):
            image.save(Path(scratch) / f"{index:02}.png")
        for name in MODELS:
            compare(name, Path(scratch), np.stack(images))


if __name__ == "__main__":
    main()
