"""Pictures and matrices as callers give them, in the few forms that the C++ side takes."""

import os
import sys
from collections.abc import Callable, Iterable
from typing import IO, TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._errors import ArgumentError

if TYPE_CHECKING:
    import PIL.Image

StrPath: TypeAlias = str | os.PathLike[str]
Picture: TypeAlias = (
    "StrPath | bytes | bytearray | memoryview | IO[bytes] | NDArray[Any] | PIL.Image.Image"
)
ProgressFunction: TypeAlias = Callable[[str, int, int], object]
# A path, a file's bytes, pixels, or pixels with (is CMYK, EXIF orientation, ICC profile).
Source: TypeAlias = str | bytes | NDArray[Any] | tuple[NDArray[Any], bool, int, bytes]

_READABLE = {np.dtype(code) for code in "?BHILQbhilqfd"}
_PILLOW_AS_IS = {"1", "L", "LA", "RGB", "RGBA", "CMYK", "I", "F", "I;16", "I;16L", "I;16B", "I;16N"}
_EXIF_ORIENTATION = 0x112


def source_of(picture: Any) -> Source:
    if isinstance(picture, np.ndarray):
        return _checked_pixels(picture)
    if isinstance(picture, str | os.PathLike):
        return os.fsdecode(picture)
    if isinstance(picture, bytes | bytearray) or (
        isinstance(picture, memoryview) and picture.ndim == 1
    ):
        return bytes(picture)
    # Whoever has a Pillow image has imported Pillow.
    if (pillow := sys.modules.get("PIL.Image")) and isinstance(picture, pillow.Image):
        return _pillow_pixels(picture, pillow.Exif())
    if hasattr(picture, "read"):
        if not isinstance(content := picture.read(), bytes):
            raise TypeError("a picture's file must be opened in binary mode")
        return content
    if _is_array_like(picture):
        return _checked_pixels(np.asarray(picture))
    raise TypeError(
        "a picture is a path, a file's bytes, an open file, an array or a Pillow image, "
        f"not {type(picture).__name__}"
    )


def is_batch(pictures: Any) -> bool:
    if isinstance(pictures, str | bytes | bytearray | memoryview) or hasattr(pictures, "read"):
        return False
    if isinstance(pictures, np.ndarray):
        return pictures.ndim == 4 or (pictures.ndim == 1 and pictures.dtype.kind in "OUS")
    if _is_array_like(pictures):
        return hasattr(pictures, "ndim") and is_batch(np.asarray(pictures))
    return isinstance(pictures, Iterable)


def listed(items: Any) -> list[Any]:
    """One item or many, as a list."""
    return list(items) if is_batch(items) else [items]


def memory_of(source: Source) -> int:
    if isinstance(source, tuple):
        source = source[0]
    return source.nbytes if isinstance(source, np.ndarray) else len(source)


def matrix_of(values: ArrayLike, what: str) -> NDArray[np.float32]:
    """Without a copy if `values` is C-ordered float32 already."""
    matrix = np.asarray(values)
    if matrix.dtype.kind not in "buif":
        raise TypeError(f"{what} must be real numbers, not {matrix.dtype}")
    if matrix.ndim != 2:
        raise ArgumentError(f"{what} must have one row a picture, not the shape {matrix.shape}")
    if matrix.dtype == np.float32 and matrix.flags.c_contiguous and matrix.flags.aligned:
        return matrix
    with np.errstate(over="ignore"):  # The library names a value that is too large.
        return matrix.astype(np.float32, "C")


def read_picture(picture: Picture, size: int | None = None) -> NDArray[np.uint8]:
    """The picture as motifind sees it: upright 8-bit sRGB or grey, flattened on white.

    With `size`, it is shrunk to at most that long side, as quickly as its format allows.
    """
    return _core.read_picture(source_of(picture), size)


def _is_array_like(thing: object) -> bool:
    return hasattr(type(thing), "__array__") or isinstance(thing, memoryview)


def _checked_pixels(array: NDArray[Any]) -> NDArray[Any]:
    if array.dtype not in _READABLE:
        if array.dtype.kind not in "uif":
            raise TypeError(f"a picture's samples must be real numbers, not {array.dtype}")
        array = array.astype(np.float32 if array.dtype.kind == "f" else array.dtype.name)
    if array.ndim != 2 and not (array.ndim == 3 and 1 <= array.shape[2] <= 4):
        hint = (
            "; for grey pictures in a stack pass list(stack), and for channels that come first, "
            "np.moveaxis(picture, 0, -1)"
        )
        raise ArgumentError(
            "a picture has the shape (height, width) or (height, width, 1 to 4 channels), "
            f"not {array.shape}{hint if array.ndim == 3 else ''}"
        )
    return array


def _pillow_pixels(image: Any, exif: Any) -> Source:
    image.load()  # This turns a TIFF upright, and takes its orientation away.
    exif.load(image.info.get("exif", b""))  # `getexif` adds XMP's, which viewers ignore.
    orientation = exif.get(_EXIF_ORIENTATION)
    # Pillow's own conversion of CIELAB gives sRGB.
    profile = b"" if image.mode == "LAB" else image.info.get("icc_profile") or b""
    if image.mode not in _PILLOW_AS_IS or (
        "transparency" in image.info and image.mode in ("1", "L", "RGB")
    ):
        image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    turn = int(orientation) if orientation in range(1, 9) else 1
    return _checked_pixels(np.asarray(image)), image.mode == "CMYK", turn, profile
