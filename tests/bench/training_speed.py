"""Time training from slides, and pretraining, beside plain PyTorch scripts with the same networks and recipes.

Each time is for the steps after the first few, so it leaves out starting up.
"""

import random
import sys
import tempfile
import time
import xml.etree.ElementTree as ET
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import openslide
import shapely
import torch
import torchvision
import transformers as hf
from mosaics import BENCH, mosaic, parser
from skimage.filters import threshold_otsu
from timing import histolens, report, seconds
from torch import nn
from torchvision.transforms import v2

sys.path.append(str(BENCH.parent / "oracles"))
from invariant_net import InvariantNet

TENSOR = [v2.ToImage(), v2.ToDtype(torch.float32, scale=True), v2.Normalize([0.5] * 3, [0.5] * 3)]


class Patches(torch.utils.data.IterableDataset):
    """The paper's sampler and variations, on one slide."""

    def __init__(self, path: Path, side: int, level: int, views: int) -> None:
        self.path, self.side, self.level, self.views = path, side, level, views
        rings = [
            [(float(c.get("X")), float(c.get("Y"))) for c in one.iter("Coordinate")]
            for one in ET.parse(path.with_suffix(".xml")).iter("Annotation")
        ]
        self.tumour = shapely.union_all([shapely.make_valid(shapely.Polygon(ring)) for ring in rings])
        slide = openslide.OpenSlide(path)
        saturation = np.asarray(slide.get_thumbnail((2048, 2048)).convert("HSV"))[..., 1]
        self.cell = slide.dimensions[0] / saturation.shape[1]
        places = np.argwhere(saturation > threshold_otsu(saturation))[:, ::-1] * self.cell
        inside = shapely.contains_xy(self.tumour, *places.T)
        self.places = [places[~inside], places[inside]]
        self.plain = v2.Compose([v2.RandomHorizontalFlip(), v2.ColorJitter(64 / 255, 0.75, 0.25, 0.04), *TENSOR])
        distort = [v2.RandomApply([v2.ColorJitter(0.8, 0.8, 0.8, 0.2)], 0.8), v2.RandomGrayscale(0.2)]
        self.view = v2.Compose(
            [
                v2.RandomResizedCrop(side),
                v2.RandomHorizontalFlip(),
                *distort,
                v2.RandomApply([v2.GaussianBlur(side // 20 * 2 + 1)]),
                *TENSOR,
            ]
        )

    def __iter__(self) -> Iterator[tuple]:
        slide = openslide.OpenSlide(self.path)
        span = self.side * slide.level_downsamples[self.level]
        while True:
            x, y = random.choice(random.choice(self.places)) + np.random.rand(2) * self.cell - span / 2
            image = slide.read_region((int(x), int(y)), self.level, (self.side,) * 2).convert("RGB")
            label = int(self.tumour.intersects(shapely.box(x, y, x + span, y + span)))
            yield (
                label,
                self.plain(image.rotate(90 * random.randrange(4))),
                *(self.view(image) for _ in range(self.views)),
            )


def time_steps(
    data: torch.utils.data.Dataset, batch: int, steps: int, optimiser: torch.optim.Optimizer, loss_of: Callable
) -> float:
    batches = iter(torch.utils.data.DataLoader(data, batch, num_workers=1))
    for step in range(-2, steps):
        if step == 0:
            start = time.perf_counter()
        optimiser.zero_grad()
        loss_of(*next(batches)).backward()
        optimiser.step()
    return time.perf_counter() - start


def detector_seconds(data: Patches, net: nn.Module, batch: int, steps: int) -> float:
    head = nn.Linear(512, 2) if data.views else nn.Flatten()
    project = nn.Sequential(
        nn.Linear(512, 512), nn.BatchNorm1d(512), nn.ReLU(), nn.Linear(512, 128), nn.BatchNorm1d(128)
    )

    def loss_of(labels: torch.Tensor, plain: torch.Tensor, *views: torch.Tensor) -> torch.Tensor:
        loss = nn.functional.cross_entropy(head(net(plain)), labels)
        if not views:
            return loss
        units = nn.functional.normalize(project(net(torch.cat(views))))
        return loss + 2 * nn.functional.cross_entropy(
            (units @ units.T / 0.5).fill_diagonal_(-1e9), torch.arange(2 * batch).roll(batch)
        )

    return time_steps(
        data, batch, steps, torch.optim.SGD(nn.ModuleList([net, head, project]).parameters(), 0.001, 0.9), loss_of
    )


def autoencoder_seconds(slide: Path, sizes: tuple[int, ...], side: int, patch: int, batch: int, steps: int) -> float:
    names = ("hidden_size", "num_hidden_layers", "num_attention_heads")
    encoder = dict(zip(names, sizes[:3], strict=True)) | {"intermediate_size": 4 * sizes[0]}
    decoder = dict(zip(names, sizes[3:], strict=True)) | {"intermediate_size": 4 * sizes[3]}
    net = hf.ViTMAEForPreTraining(
        hf.ViTMAEConfig(**encoder, **{f"decoder_{k}": v for k, v in decoder.items()}, image_size=side, patch_size=patch)
    ).train()
    data = Patches(slide, side, 1, 0)
    data.plain = v2.Compose([v2.RandomResizedCrop(side, (0.2, 1), interpolation=3), v2.RandomHorizontalFlip(), *TENSOR])
    return time_steps(data, batch, steps, torch.optim.AdamW(net.parameters(), 1e-4), lambda _, images: net(images).loss)


def main() -> None:
    slide = mosaic(parser(__doc__).parse_args())
    with tempfile.TemporaryDirectory() as scratch:
        for path in (slide, slide.with_suffix(".xml")):
            (Path(scratch) / f"tumor_001{path.suffix}").symlink_to(path.resolve())

        def compare(name: str, batch: int, steps: int, theirs: Callable[[int, int], float], *command: object) -> None:
            def run(count: int) -> float:
                return seconds(
                    lambda: histolens(
                        *command, "--batch", batch, "--steps", count, "--device", "cpu", "--out", f"{scratch}/model"
                    )
                )

            report(f"{name}, {batch * steps} images", theirs(batch, steps), run(2 + steps) - run(2))

        train = ("train", "--slides", scratch, "--recipe", "paper")
        resnet = torchvision.models.resnet18()
        resnet.fc = nn.Identity()
        compare(
            "invariant network",
            64,
            20,
            lambda *run: detector_seconds(Patches(slide, 96, 2, 0), InvariantNet((4, 8, 16)), *run),
            *train,
            "--arch",
            "invariant",
            "--gamma",
            0,
        )
        compare(
            "ResNet-18, the paper's",
            16,
            3,
            lambda *run: detector_seconds(Patches(slide, 256, 0, 2), resnet, *run),
            *train,
        )
        pretrain = ("pretrain", slide, "--model-mpp", 0.486, "--preset")
        compare(
            "ViT-S/16 autoencoder",
            32,
            4,
            lambda *run: autoencoder_seconds(slide, (384, 12, 6, 256, 4, 8), 224, 16, *run),
            *pretrain,
            "small",
        )
        compare(
            "micro autoencoder",
            64,
            50,
            lambda *run: autoencoder_seconds(slide, (96, 4, 3, 64, 1, 2), 64, 8, *run),
            *pretrain,
            "micro",
        )


if __name__ == "__main__":
    main()
