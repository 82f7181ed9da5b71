"""Importing the Python package, and its calls that take pictures."""

import io
import sys
from functools import partial
from typing import Any

import mahotas
import motifind
import numpy as np
from measure import THREADS, Bench, Floors, Peers, best_of, process
from motifind.sklearn import DescriptorTransformer
from PIL import Image
from short_calls import Job, Pixels, add_fastest, cost_each, cpu_each, cutout
from skimage.feature import local_binary_pattern

lbp = partial(motifind.describe, descriptor="lbp_8_1")


def time_import(bench: Bench) -> None:
    environment = {"PYTHONPATH": str(bench.build / "python")}
    ours, floor = best_of(
        *(
            partial(process, sys.executable, "-c", f"import {name}", env=environment)
            for name in ("motifind", "numpy")
        )
    )
    Floors("Starting Python").add("`import motifind`", ours.wall, "`import numpy`", floor.wall)


def skimage_histogram(grey: Pixels) -> object:
    codes = local_binary_pattern(grey, 8, 1, "nri_uniform")
    return np.bincount(codes.astype(np.intp).ravel(), minlength=59)


def pillow_thumbnail(file: bytes, side: int) -> object:
    picture = Image.open(io.BytesIO(file))
    picture.thumbnail((side, side))
    return np.asarray(picture)


def time_pictures(bench: Bench) -> None:
    table = Peers("Pictures in Python, one thread")
    for width, height in ((3, 3), (64, 64), (1501, 1001)):
        grey = cutout(bench.data, width, height)
        peers: dict[str, Job] = {
            "scikit-image": partial(skimage_histogram, grey),
            "mahotas": partial(mahotas.features.lbp, grey, 1, 8),
        }
        add_fastest(table, f"`describe`, `lbp_8_1`, {width}×{height}", partial(lbp, grey), peers)
        maps = partial(motifind.pattern_maps, grey, "lbp_8_1")
        peers = {"scikit-image": partial(local_binary_pattern, grey, 8, 1)}
        add_fastest(table, f"`pattern_maps`, {width}×{height}", maps, peers)
    for name, kind in (("corel1k/300.jpg", "384×256"), ("photos/cairn.jpg", "camera")):
        file = (bench.data / name).read_bytes()
        read = partial(motifind.read_picture, file, 160)
        peers = {"Pillow": partial(pillow_thumbnail, file, 160)}
        add_fastest(table, f"`read_picture` at 160 pixels, {kind} JPEG", read, peers)


def layouts(bench: Bench, width: int, height: int) -> dict[str, Any]:
    grey, rgb, rgba = (cutout(bench.data, width, height, mode) for mode in ("L", "RGB", "RGBA"))
    return {
        "grey by columns": np.asfortranarray(grey),
        "grey, every other pixel": grey.repeat(2, 1)[:, ::2],
        "16-bit grey": grey.astype(np.uint16) * 257,
        "float64 grey": grey / 255,
        "RGB": rgb,
        "BGR view": rgb[..., ::-1],
        "RGBA": rgba,
        "RGB by planes": np.moveaxis(np.moveaxis(rgb, 2, 0).copy(), 0, 2),
        "float32 RGB": rgb / np.float32(255),
        "Pillow RGB": Image.fromarray(rgb),
    }


def time_layouts(bench: Bench) -> None:
    table = Floors("`describe` with `lbp_8_1`, by the array's layout, one thread")
    for width, height in ((67, 45), (2001, 1501)):
        plain = partial(lbp, cutout(bench.data, width, height))
        for name, array in layouts(bench, width, height).items():
            ours, *floor = cpu_each(partial(lbp, array), plain, partial(np.array, array, order="C"))
            table.add(f"{name}, {width}×{height}", ours, "a copy, and plain grey", sum(floor))


def time_batches(bench: Bench) -> None:
    table = Floors(f"Batches in Python, {THREADS} threads")
    paths = sorted((bench.data / "corel1k").glob("*.jpg"))[::4]
    pictures = [motifind.read_picture(path) for path in paths]
    grey = cutout(bench.data, 16 * 100, 16 * 200)
    patches = list(grey.reshape(200, 16, 100, 16).swapaxes(1, 2).reshape(-1, 16, 16))
    batches: dict[str, tuple[list[Any], str]] = {
        "paths": (paths, "fusion"),
        "files' bytes": ([path.read_bytes() for path in paths], "ldpm_8_1"),
        "RGB arrays": (pictures, "fusion"),
        "patches of 16×16": (patches, "lbp_8_1"),
    }
    for kind, (batch, name) in batches.items():
        alone, together, transformed = cost_each(
            partial(motifind.describe, batch, name, threads=1),
            partial(motifind.describe, batch, name),
            partial(DescriptorTransformer(name).fit_transform, batch),
        )
        work = f"{len(batch):,} {kind}, `{name}`"
        table.add(f"`describe`, {work}", together.wall, "one thread's share", alone.cpu / THREADS)
        table.add(f"transformer, {work}", transformed.wall, "`describe`", together.wall)


def run(bench: Bench) -> None:
    time_import(bench)
    time_pictures(bench)
    time_layouts(bench)
    time_batches(bench)
