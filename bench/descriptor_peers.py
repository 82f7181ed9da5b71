"""The fastest library for each kind of descriptor, on one thread. Each does less than motifind."""

import ctypes
import ctypes.util
from collections.abc import Callable
from functools import partial
from typing import Any

import cv2
import dtcwt
import numpy as np
import pywt
from short_calls import Job, Pixels
from skimage.feature import local_binary_pattern

# dtcwt calls two functions that NumPy 2 has dropped.
vars(np).update(asfarray=np.asarray, issubsctype=np.issubdtype)
cv2.setNumThreads(1)

VLFEAT = ctypes.CDLL(ctypes.util.find_library("vl"))
VLFEAT.vl_lbp_new.restype = ctypes.c_void_p
VLFEAT.vl_lbp_process.argtypes = [ctypes.c_void_p] * 3 + [ctypes.c_size_t] * 3
UNIFORM_LBP = VLFEAT.vl_lbp_new(0, 0)
VLFEAT_BINS = 58

PLACES = np.arange(-5, 6)
ENVELOPE = np.exp(-(PLACES**2) / 8) / np.exp(-(PLACES**2) / 8).sum()
STRAIGHT = ENVELOPE * np.exp(0.5j * np.pi * PLACES)
SLANTED = ENVELOPE * np.exp(0.5j * np.pi * PLACES / np.sqrt(2))
# The real separable filters that make up the four complex ones, and the local mean.
GABOR_PARTS = [
    (ENVELOPE, ENVELOPE),
    *((ENVELOPE, part) for part in (STRAIGHT.real, STRAIGHT.imag)),
    *((part, ENVELOPE) for part in (STRAIGHT.real, STRAIGHT.imag)),
    *((a, b) for a in (SLANTED.real, SLANTED.imag) for b in (SLANTED.real, SLANTED.imag)),
]


def vlfeat(grey: Pixels) -> Job:
    """One histogram for each square as wide as the picture's short side."""
    height, width = grey.shape
    cell = min(width, height)
    features = np.empty(VLFEAT_BINS * (grey.size // cell**2), np.float32)
    arrays = (array.ctypes.data_as(ctypes.c_void_p) for array in (features, grey.astype("f4")))
    return partial(VLFEAT.vl_lbp_process, UNIFORM_LBP, *arrays, width, height, cell)


def gabor(grey: Any) -> None:
    """As separable filters, which is the least work for OpenCV."""
    for _ in range(3):
        for along, down in GABOR_PARTS:
            cv2.sepFilter2D(grey, -1, along, down)
        grey = cv2.pyrDown(grey)


def dual_trees(grey: Any, count: int) -> None:
    for _ in range(count):
        dtcwt.Transform2d().forward(grey, 4)


def on_floats(transform: Callable[..., object], **options: object) -> Callable[[Pixels], Job]:
    return lambda grey: partial(transform, grey.astype("f4"), **options)


# By name: from a grey picture to the job that is timed.
PEERS: dict[str, Callable[[Pixels], Job]] = {
    "VLFeat": vlfeat,
    "scikit-image": lambda grey: partial(local_binary_pattern, grey, 12, 2),
    "PyWavelets, db2": on_floats(pywt.wavedec2, wavelet="db2", level=3),
    "PyWavelets, db4": on_floats(pywt.wavedec2, wavelet="db4", level=3),
    "OpenCV": on_floats(gabor),
    "dtcwt": on_floats(dual_trees, count=1),
    "dtcwt, twice": on_floats(dual_trees, count=2),
}


def peer_of(descriptor: str) -> str:
    if descriptor.startswith("dt"):
        return "dtcwt, twice" if descriptor == "dtcwt_dtrcwt" else "dtcwt"
    if any(ring in descriptor for ring in ("_12_", "_16_", "_24_")):
        return "scikit-image"  # VLFeat has only 8 neighbours.
    transforms = {"wc": "PyWavelets, db2", "ggd": "PyWavelets, db4", "gwc": "OpenCV"}
    return transforms.get(descriptor, "VLFeat")
