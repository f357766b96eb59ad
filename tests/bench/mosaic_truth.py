"""Compare the files of `histolens detect` with what make_mosaic.py drew."""

import json
import xml.etree.ElementTree as ET
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import shapely
import tifffile
from make_mosaic import GLASS, PATCH_MPP, PATCH_PX


@dataclass
class Lesion:
    length_mm: float
    found: bool


@dataclass
class Outcome:
    score: float
    candidates: int
    false_candidates: int
    lesions: list[Lesion]
    tissue_analysed: float
    tumour_analysed: float


def drawn_lesions(slide: Path) -> list[shapely.Polygon]:
    shapes = ET.parse(slide.with_suffix(".xml")).iterfind(".//Annotation[@PartOfGroup='_0']")
    return [shapely.Polygon([(p.attrib["X"], p.attrib["Y"]) for p in shape.iter("Coordinate")]) for shape in shapes]


def longest_extent(shape: shapely.Polygon) -> float:
    corners = shapely.get_coordinates(shape.convex_hull)
    return float(np.linalg.norm(corners[:, None] - corners, axis=2).max())


def tissue_patches(slide: Path, patch_px: int) -> np.ndarray:
    """One flag for each patch. Glass is one flat colour, which no real patch is."""
    with tifffile.TiffFile(slide) as tiff:
        width = tiff.pages.first.imagewidth
        page = next(page.aspage() for page in tiff.pages if page.shape[1] * patch_px == 24 * width)
        pixels = page.asarray().astype(int)
    patches = pixels.reshape(pixels.shape[0] // 24, 24, -1, 24, 3)[:, 8:16, :, 8:16]
    return np.asarray(np.abs(patches - GLASS).mean(axis=(1, 3, 4)) > 1.5)


def judge(slide: Path, results: Path) -> Outcome:
    summary = json.loads((results / "summary.json").read_text())
    features = json.loads((results / "lesions.geojson").read_text())["features"]
    candidates = [shapely.geometry.shape(feature["geometry"]) for feature in features]
    lesions = drawn_lesions(slide)
    mpp, grid = summary["slide"]["mpp"], summary["heatmap"]

    analysed = tifffile.imread(results / "heatmap.tif") >= 0
    rows, columns = np.indices(analysed.shape) + 0.5
    x, y = grid["origin_x"] + columns * grid["step_x"], grid["origin_y"] + rows * grid["step_y"]
    patch_px = round(PATCH_PX * PATCH_MPP / mpp)
    tissue = tissue_patches(slide, patch_px)[(y // patch_px).astype(int), (x // patch_px).astype(int)]
    tumour = shapely.contains_xy(shapely.union_all(lesions), x, y)

    return Outcome(
        score=summary["score"],
        candidates=len(candidates),
        false_candidates=sum(not any(one.intersects(lesion) for lesion in lesions) for one in candidates),
        lesions=[
            Lesion(longest_extent(lesion) * mpp / 1000, any(lesion.intersects(one) for one in candidates))
            for lesion in lesions
        ],
        tissue_analysed=float(analysed[tissue].mean()),
        tumour_analysed=float(analysed[tumour].mean()) if lesions else 1,
    )
