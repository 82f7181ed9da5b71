"""`motifind index` of each kind of file, beside the library that only decodes it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from measure import THREADS, Bench, Floors, best_of, process
from picture_sets import (
    FUSION_LONG_SIDE,
    HASHING,
    bare_decode,
    fresh_index,
    photos,
    require_indexed,
    write_copies,
)

# Operations of libvips, each with the arguments that follow its input and output.
WORDS = "colourspace rgb16"
FLOATS = "linear 0.0039 0"
ALPHA = "bandjoin_const 200"


@dataclass(frozen=True)
class Kind:
    title: str
    floor: str
    ending: str  # Of the file's name, with libvips's options for saving.
    operation: str = "copy"
    copies: int = 1
    photos: int = 4
    size: tuple[int, int] = (2801, 1867)

    def folder(self, bench: Bench) -> Path:
        return bench.kept(re.sub(r"\W+", "-", self.title), partial(self.make, bench))

    def make(self, bench: Bench, folder: Path) -> None:
        width, height = self.size
        operation, *arguments = self.operation.split()
        for photo in photos(bench)[: self.photos]:
            scratch = bench.empty("scratch")
            plain = scratch / "plain.v"
            process("vips", "thumbnail", photo, plain, width, "--height", height, "--size=force")
            process("vips", operation, plain, scratch / (photo.stem + self.ending), *arguments)
            (saved,) = scratch.glob(f"{photo.stem}.*")
            if self.copies > 1:
                write_copies(saved, folder, self.copies)
            else:
                saved.rename(folder / saved.name)


JPEG = Kind("JPEG", "libjpeg-turbo", ".jpg[Q=92,strip]", copies=8)
WIDE_JPEG = Kind("JPEG, Display P3", "libjpeg-turbo", ".jpg[Q=92]", "icc_transform p3", copies=4)
CMYK_JPEG = Kind("JPEG, CMYK", "libjpeg-turbo", ".jpg[Q=92]", "icc_transform cmyk", copies=2)
PNG = Kind("PNG", "libspng", ".png", copies=2)
PLAIN_TIFF = Kind("TIFF, uncompressed", HASHING, ".tif", copies=8)
FLOAT_TIFF = Kind("TIFF, uncompressed floats", HASHING, ".tif", FLOATS, copies=2)
WEBP = Kind("WebP", "libwebp", ".webp[Q=85,effort=1]", copies=2)
AVIF = Kind("AVIF", "libheif", ".avif[effort=0]")
JPEG_XL = Kind("JPEG XL", "libjxl", ".jxl[effort=3]")
KINDS = [
    JPEG,
    Kind("JPEG, progressive", "libjpeg-turbo", ".jpg[Q=92,interlace]", copies=4),
    WIDE_JPEG,
    CMYK_JPEG,
    PNG,
    Kind("PNG, 16 bits", "libspng", ".png", WORDS),
    Kind("PNG, palette", "libspng", ".png[palette,effort=1]", copies=4),
    Kind("PNG, alpha", "libspng", ".png", ALPHA, copies=2),
    Kind("PNG, interlaced", "libspng", ".png[interlace]"),
    PLAIN_TIFF,
    Kind("TIFF, uncompressed 16 bits", HASHING, ".tif", WORDS, copies=4),
    FLOAT_TIFF,
    Kind("TIFF, LZW", "libtiff", ".tif[compression=lzw]", copies=2),
    Kind("TIFF, deflate", "libtiff", ".tif[compression=deflate]", copies=2),
    Kind("TIFF, fax", "libtiff", ".tif[compression=ccittfax4,bitdepth=1]", "extract_band 1", 12),
    Kind("TIFF, deflate tiles", "libtiff", ".tif[tile,compression=deflate]", copies=2),
    Kind("TIFF, JPEG pyramid", "libtiff", ".tif[tile,pyramid,compression=jpeg]", copies=30),
    Kind("HEIC", "libheif", ".heic"),
    AVIF,
    WEBP,
    JPEG_XL,
    Kind("GIF", "giflib", ".gif[effort=1]", copies=2),
    Kind("BMP", HASHING, ".bmp", copies=6),
    Kind("BMP, alpha", HASHING, ".bmp", ALPHA, copies=6),
]
SCAN = Kind(
    "TIFF of 24 megapixels, LZW", "libtiff", ".tif[compression=lzw]", photos=2, size=(6001, 4001)
)
huge = partial(Kind, photos=1, size=(12_503, 8_335))
HUGE_KINDS = [
    huge("JPEG of 104 megapixels", "libjpeg-turbo", ".jpg[Q=92]"),
    huge("PNG of 104 megapixels", "libspng", ".png[compression=2]"),
    huge("TIFF of 104 megapixels, LZW tiles", "libtiff", ".tif[tile,compression=lzw]"),
    huge("TIFF of 104 megapixels, uncompressed", HASHING, ".tif"),
    Kind("PNG of 200,003 x 211", "libspng", ".png", photos=1, size=(200_003, 211)),
    Kind("PNG of 211 x 200,003", "libspng", ".png", photos=1, size=(211, 200_003)),
]


def compare(
    bench: Bench,
    title: str,
    kinds: list[Kind],
    threads: int = 1,
    *,
    whole: bool = False,
    env: Mapping[str, str] | None = None,
) -> None:
    """A file's share of the CPU time on one thread, or of the time by the clock on more."""
    folders = [kind.folder(bench) for kind in kinds]
    options = ("--threads", threads, "--descriptor", "lbp_8_1" if whole else "fusion")
    long_side = 0 if whole else FUSION_LONG_SIDE
    table = Floors(title)
    for kind, folder in zip(kinds, folders, strict=True):
        ours, least = best_of(
            partial(fresh_index, bench, folder, *options, env=env),
            partial(bare_decode, bench, folder, "hash" if kind.floor == HASHING else long_side),
            runs=2,
        )
        require_indexed(bench, folder)
        files = kind.photos * kind.copies
        taken = ours.cpu if threads == 1 else ours.wall
        table.add(kind.title, taken / files, kind.floor, least.cpu / files / min(threads, files))


def run(bench: Bench) -> None:
    compare(bench, "A picture of 5 megapixels, one thread", KINDS)
    common = [JPEG, PNG, PLAIN_TIFF]
    compare(bench, "The same, held to AVX2", [*common, FLOAT_TIFF], env=bench.held_to_avx2)
    compare(
        bench, "Every pixel of the same, for `lbp_8_1`", [*common, WIDE_JPEG, CMYK_JPEG], whole=True
    )
    compare(bench, f"{THREADS} threads", [*common, WEBP, AVIF, JPEG_XL, SCAN], THREADS)
    compare(bench, f"One huge picture, {THREADS} threads", HUGE_KINDS, THREADS)
