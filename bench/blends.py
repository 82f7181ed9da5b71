"""Any number of different small pictures, made from Corel-5000.

Each is two random crops laid over each other, so that no two are alike. One in ten is instead an
edited copy of the one before it: NAME~K is NAME after edit number K.
"""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from random import Random

from duplicates_edits import EDITS, Draft, cropped
from measure import Bench, process
from PIL import Image

SIZE = 192, 128


def blends(bench: Bench, thousands: range) -> Path:
    """One folder. Two ranges that do not overlap share no picture."""
    sources = sorted((bench.data / "corel5k").glob("*.jpg"))

    def make(folder: Path) -> None:
        with ProcessPoolExecutor() as workers:
            list(workers.map(partial(write_thousand, sources, folder), thousands))

    return bench.kept(f"blends-{thousands.start}-{thousands.stop}", make)


def write_thousand(sources: list[Path], folder: Path, number: int) -> None:
    random = Random(number)
    pool = [Draft(Image.open(path).convert("RGB")) for path in random.sample(sources, 200)]

    def piece() -> Image.Image:
        side = random.uniform(0.5, 1)
        part = cropped(random.choice(pool), random, side, side).image
        return part.resize(SIZE, Image.Resampling.BILINEAR)

    draft = pool[0]
    for item in range(1000):
        if item % 10 == 9:
            write_copy(draft, folder, f"{number}-{item - 1}", random)
        else:
            draft = Draft(Image.blend(piece(), piece(), 0.5))
            draft.save(folder, f"{number}-{item}")


def write_copy(draft: Draft, folder: Path, stem: str, random: Random) -> None:
    kind = random.randrange(len(EDITS))
    list(EDITS.values())[kind](draft, random).save(folder, f"{stem}~{kind}")


def kept_index(bench: Bench, name: str, *arguments: object) -> Path:
    """The index that `motifind index ARGUMENTS` makes."""
    return bench.kept(name, lambda db: process(bench.program, "index", *arguments, "--db", db))
