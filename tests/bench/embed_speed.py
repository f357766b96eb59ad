"""Time dinov2-small on a mosaic beside transformers with OpenSlide, on the same tiles. Imports are not timed."""

import tempfile
from pathlib import Path

import h5py
import numpy as np
import openslide
import torch
from huggingface_hub import snapshot_download
from mosaics import mosaic, parser
from PIL import Image
from timing import histolens, report, seconds
from transformers import AutoModel


@torch.inference_mode()
def their_features(folder: str, path: Path, corners: np.ndarray, side: int) -> torch.Tensor:
    net, slide, rows = AutoModel.from_pretrained(folder).eval(), openslide.OpenSlide(path), []
    level = slide.get_best_level_for_downsample(side / 224 * 1.01)
    size = (round(side / slide.level_downsamples[level]),) * 2
    for batch in np.array_split(corners, len(corners) // 16):
        tiles = [
            slide.read_region(tuple(at), level, size).convert("RGB").resize((224, 224), Image.BILINEAR) for at in batch
        ]
        pixels = (torch.from_numpy(np.stack(tiles)) / 255 - torch.tensor([0.485, 0.456, 0.406])) / torch.tensor(
            [0.229, 0.224, 0.225]
        )
        rows.append(net(pixels.permute(0, 3, 1, 2)).last_hidden_state[:, 1:].mean(1))
    return torch.cat(rows)


def main() -> None:
    slide = mosaic(parser(__doc__).parse_args(), tissue_mm2=4, lesions=1)
    model = snapshot_download("facebook/dinov2-small", allow_patterns=["*.json", "model.safetensors"])
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch) / "features.h5"
        ours = seconds(lambda: print(histolens("embed", slide, "--model", model, "--model-mpp", 0.5, "--out", out)))
        with h5py.File(out) as file:
            features, corners, side = (
                file["features"][()],
                file["coords"][()],
                int(file["coords"].attrs["patch_size_level0"]),
            )
    exact = []
    report(
        "transformers with OpenSlide", seconds(lambda: exact.append(their_features(model, slide, corners, side))), ours
    )
    print(f"mean cosine to theirs, in float32: {torch.cosine_similarity(torch.tensor(features), exact[0]).mean():.4f}")


if __name__ == "__main__":
    main()
