"""Mean average precision as a careful user of Pillow, NumPy and scikit-learn would compute it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from sklearn.metrics import pairwise_distances

RING = [(0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1)]
IS_UNIFORM = np.array([(c ^ (c << 1 & 255 | c >> 7)).bit_count() <= 2 for c in range(256)])

Plane = NDArray[np.int32]


def inner(plane: Plane, dy: int = 0, dx: int = 0) -> Plane:
    return plane[1 + dy : plane.shape[0] - 1 + dy, 1 + dx : plane.shape[1] - 1 + dx]


def histogram(bits: Iterable[NDArray[np.bool_]]) -> NDArray[np.int64]:
    codes = np.sum([bit.view(np.uint8) << place for place, bit in enumerate(bits)], 0, np.uint8)
    counts = np.bincount(codes.ravel(), minlength=256)
    return np.append(counts[IS_UNIFORM], counts[~IS_UNIFORM].sum())


def ldpm(path: Path) -> NDArray[np.int64]:
    grey = np.asarray(Image.open(path).convert("L"), np.int32)
    slopes = [inner(grey) - inner(grey, *step) for step in RING[:4]]
    signs = [histogram(inner(d) * inner(d, *step) <= 0 for step in RING) for d in slopes]
    sizes = [histogram(inner(d) <= inner(d, *step) for step in RING) for d in slopes]
    return np.concatenate(signs + sizes)


def map_of_distances(rows: Iterable[Any], classes: Any) -> float:
    total = 0.0
    for query, distances in enumerate(rows):
        distances[query] = -1
        ranks = 1 + np.flatnonzero(classes[distances.argsort()] == classes[query])
        total += (np.arange(1, len(ranks) + 1) / ranks).mean()
    return 100 * total / len(classes)


def map_of_files(paths: list[Path], class_size: int) -> float:
    """With `ldpm_8_1` and `d1sq`."""
    vectors = np.array([ldpm(path) for path in paths], np.float32)
    ratios = ((vectors - vector) / (vectors + (vector + 1)) for vector in vectors)
    rows = (np.einsum("ij,ij->i", ratio, ratio) for ratio in ratios)
    return map_of_distances(rows, np.arange(len(paths)) // class_size)


def map_of_features(values: Any, classes: Any, distance: str) -> float:
    return map_of_distances(pairwise_distances(values, metric=distance), classes)
