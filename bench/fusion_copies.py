"""How often an edited copy finds its original first among Corel-1000 and Corel-5000.

The two sets share some photographs, so a result with nearly the same thumbnail as the original
counts as the original.
"""

import io
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import motifind
import numpy as np
from measure import Bench, Table
from PIL import Image, ImageEnhance

SAME_PHOTOGRAPH = 0.995
EVERY = 5  # One picture in this many is edited in each way.


@dataclass
class Edit:
    name: str
    change: Callable[[Image.Image], Image.Image]
    options: motifind.SearchOptions = field(default_factory=motifind.SearchOptions)
    quality: int = 90

    def copy_of(self, original: Path) -> bytes:
        file = io.BytesIO()
        self.change(Image.open(original).convert("RGB")).save(file, "JPEG", quality=self.quality)
        return file.getvalue()


def scaled(factor: float) -> Callable[[Image.Image], Image.Image]:
    return lambda picture: picture.resize(
        (round(picture.width * factor), round(picture.height * factor)), Image.Resampling.LANCZOS
    )


def cropped(picture: Image.Image) -> Image.Image:
    width, height = picture.size
    return picture.crop((width // 10, height // 10, width * 9 // 10, height * 9 // 10))


EDITS = (
    Edit("a third the size", scaled(1 / 3)),
    Edit("a third the size, quality 75", scaled(1 / 3), quality=75),
    Edit("twice the size", scaled(2)),
    Edit("quality 30", lambda picture: picture, quality=30),
    Edit("cropped to 80%", cropped),
    Edit("25% brighter", lambda picture: ImageEnhance.Brightness(picture).enhance(1.25)),
    Edit("turned", lambda picture: picture.rotate(90, expand=True), {"any_orientation": True}),
    Edit("grey", lambda picture: picture.convert("L"), {"ignore_colour": True}),
)


def is_same_photograph(one: Path, other: Path) -> bool:
    if one == other:
        return True
    thumbnails = [Image.open(path).convert("L").resize((24, 24)) for path in (one, other)]
    pixels = [np.asarray(thumbnail).ravel() for thumbnail in thumbnails]
    return bool(np.corrcoef(pixels)[0, 1] > SAME_PHOTOGRAPH)


def run(bench: Bench) -> None:
    folders = (bench.data / "corel1k", bench.data / "corel5k")
    originals = [path for folder in folders for path in sorted(folder.glob("*.jpg"))][::EVERY]
    collection = motifind.Collection(bench.empty("fusion-copies"))
    collection.index(folders)
    table = Table(f"`fusion`, {len(originals):,} copies of each kind", "copy", "original first")
    for edit in EDITS:
        results = collection.search_many(map(edit.copy_of, originals), 1, **edit.options)
        firsts = [Path(matches[0].name) for matches in results]
        table.row(edit.name, f"{sum(map(is_same_photograph, originals, firsts)) / len(firsts):.1%}")
