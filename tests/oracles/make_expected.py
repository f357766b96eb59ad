"""Write tests/data: a tiny seeded model with PyTorch's logits for it, and Pillow's resizes of an image."""

import json
from pathlib import Path

import numpy as np
import torch
from invariant_net import ConvNorm, InvariantNet, orient
from PIL import Image
from safetensors.torch import save_file

DATA = Path(__file__).resolve().parents[1] / "data"
SETS, MEAN, STD = (2, 2, 3), (0.7, 0.5, 0.6), (0.2, 0.25, 0.3)
NAMES = {"trunk.0": "stem1", "trunk.2": "stem2", "trunk.5": "block1", "trunk.7": "block2", "head.": "head_"}


def texture() -> Image.Image:
    """Coarse blobs, so that windows differ, under fine noise, so that a wrong filter shows."""
    rng = np.random.default_rng(0)
    blobs = Image.fromarray(rng.integers(0, 200, (5, 6, 3), np.uint8)).resize((136, 120), Image.Resampling.BICUBIC)
    return Image.fromarray(np.clip(np.asarray(blobs) + rng.integers(0, 4, (120, 136, 3)) * 16, 0, 255).astype(np.uint8))


def write_network(image: Image.Image) -> None:
    torch.manual_seed(0)
    net = InvariantNet(SETS)
    pixels = torch.tensor((np.asarray(image) / 255 - MEAN) / STD, dtype=torch.float32).permute(2, 0, 1)[None]
    with torch.no_grad():
        for layer in net.modules():
            if isinstance(layer, ConvNorm):
                layer.scale.uniform_(0.5, 1.5)
                layer.shift.normal_(0, 0.3)
        net.head.weight.normal_(0, 4)
        for _ in range(100):  # gives the norms their statistics, in all orientations as training does
            net(torch.cat([orient(pixels[..., :120], g) for g in range(8)]))
        logits = net.eval()(pixels)[0]

    tensors = net.state_dict()
    for old, new in NAMES.items():
        tensors = {name.replace(old, new): tensor for name, tensor in tensors.items()}
    texts = {"format": "histolens-model", "name": "tiny", "scope": "", "architecture": "invariant"}
    values = {"format_version": 1, "sets": SETS, "mpp": 1, "window_px": 96, "labelled_px": 96, "mean": MEAN, "std": STD}
    values |= {"classes": ["normal", "tumour"], "smoothing_um": 0, "threshold": 0.5, "provenance": {}}
    save_file(tensors, DATA / "tiny.safetensors", texts | {name: json.dumps(value) for name, value in values.items()})
    (DATA / "tiny_logits.json").write_text(json.dumps((logits[1] - logits[0]).double().round(decimals=6).tolist()))


if __name__ == "__main__":
    source = texture()
    source.save(DATA / "texture.png")
    source.resize((37, 29), Image.Resampling.BILINEAR, (10.25, 7.5, 120, 101.75)).save(DATA / "texture_shrunk.png")
    source.resize((50, 44), Image.Resampling.BILINEAR, (20.5, 30, 51, 57.25)).save(DATA / "texture_enlarged.png")
    write_network(source)
