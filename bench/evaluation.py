"""`motifind eval`, `motifind.evaluate` and `describe --visualize`."""

import io
import shutil
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import motifind
import numpy as np
from measure import THREADS, Bench, Cost, Floors, Peers, Table, best_of, call, peak_bytes, process
from numpy_evaluation import map_of_features, map_of_files
from PIL import Image
from short_calls import cpu_each, cutout
from threadpoolctl import threadpool_limits

TILE = 128


def numbered(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.jpg"), key=lambda path: int(path.stem))


def link_by_class(paths: Sequence[Path], class_size: int, folder: Path) -> None:
    for number, path in enumerate(paths):
        (folder / str(number // class_size)).mkdir(exist_ok=True)
        (folder / str(number // class_size) / path.name).symlink_to(path)


def describe_tiles(path: Path, descriptor: str) -> object:
    pixels = motifind.read_picture(path)
    tops, lefts = (range(0, side - TILE + 1, TILE) for side in pixels.shape[:2])
    tiles = [pixels[y : y + TILE, x : x + TILE] for y in tops for x in lefts]
    return motifind.describe(tiles, descriptor, threads=1)


def time_commands(bench: Bench) -> None:
    table = Floors(f"`motifind eval`, CPU time of {THREADS} threads")
    corel1k, corel5k = bench.data / "corel1k", bench.data / "corel5k"
    small = numbered(corel5k)
    folders = bench.kept("eval-folders", partial(link_by_class, small, 2500))
    tiny = bench.kept("eval-tiny", partial(link_by_class, small[:20], 10))
    labels = bench.empty("eval-labels") / "labels.csv"
    labels.write_text("".join(f"{path.name},{n // 2}\n" for n, path in enumerate(small)))

    def evaluation(*arguments: object) -> partial[Cost]:
        return partial(process, bench.program, "eval", "--json", *arguments)

    def add(work: str, folder: Path, rule: object, names: str, distances: str, *more: str) -> None:
        """The floor describes the files, and compares all pairs under each distance."""
        files = sorted(path for path in folder.rglob("*") if path.suffix in (".jpg", ".png"))
        floor = 0.0
        for name in names.split(","):
            if rule == f"tiles:{TILE}":
                rows: list[Any] = []
                floor += call(rows.extend, (describe_tiles(path, name) for path in files)).cpu
                values = np.vstack(rows).astype("f4")
            else:
                matrix = bench.empty("eval-values") / "values.npy"
                command = (bench.program, "describe", *files, "--descriptor", name, "-o", matrix)
                floor += process(*command).cpu
                values = np.load(matrix)
            for distance in distances.split(","):
                floor += call(motifind.distances, values, values, distance).cpu
        options = ("--classes", rule, "--descriptor", names, "--distance", distances, *more)
        (ours,) = best_of(evaluation(folder, *options), runs=2)
        table.add(work, ours.cpu, "`describe` and `distances`", floor)

    add("`folder`, 20 pictures", tiny, "folder", "ldpm_8_1", "d1sq")
    add("`folder`, 2 classes of 2,500", folders, "folder", "ldpm_8_1", "d1sq")
    add("`block:100`, Corel-5000", corel5k, "block:100", "ldpm_8_1", "d1sq")
    add("a label file, 2,500 classes of 2", corel5k, labels, "lbp_8_1", "l1")
    add("`prefix`, VisTex-864, `ggd`", bench.data / "vistex864", "prefix", "ggd", "kld")
    add(f"`tiles:{TILE}`, 7 photos", bench.data / "photos", f"tiles:{TILE}", "lemp", "d1sq")
    several = ("lbp_8_1,ldpm_8_1,dtcwt", "d1sq,l2,cosine")
    add("3 descriptors × 3 distances, Corel-1000", corel1k, "block:100", *several)
    add("`fusion --no-rerank`, Corel-5000", corel5k, "block:100", "fusion", "cosine", "--no-rerank")

    plain = (corel1k, "--classes", "block:100")
    collection = motifind.Collection(bench.empty("eval-index"))
    floor = call(collection.index, corel1k).cpu
    floor += call(collection.search_many, collection.vectors().values).cpu
    report = ("--report", bench.empty("eval-report"))
    ours, reported = best_of(evaluation(*plain), evaluation(*plain, *report), runs=2)
    table.add("`fusion` re-ranked, Corel-1000", ours.cpu, "`index` and a search for each", floor)
    table.add("the same with `--report`", reported.cpu, "without it", ours.cpu)


def time_peers(bench: Bench) -> None:
    table = Peers("Evaluation beside Python's libraries, one thread, with equal scores")
    paths = numbered(bench.data / "corel5k")

    def add(
        work: str, ours: Callable[[], motifind.Evaluation], peer: str, theirs: Callable[[], float]
    ) -> None:
        maps: list[float] = []
        times = cpu_each(lambda: maps.append(ours()[0].map), lambda: maps.append(theirs()))
        if max(maps) - min(maps) > 0.01:
            raise AssertionError(f"{work}: the mean average precisions differ, {maps}")
        table.add(work, times[0], peer, times[1])

    folder = bench.data / "corel1k"
    add(
        "Corel-1000, `ldpm_8_1`, from files to scores",
        partial(motifind.evaluate, folder, "block:100", descriptor="ldpm_8_1", threads=1),
        "Pillow and NumPy",
        partial(map_of_files, numbered(folder), 100),
    )
    counts = motifind.describe(paths, "ldpm_8_1").astype("f4")
    for rows, class_size, distance in ((60, 10, "l2"), (5000, 100, "l2"), (5000, 2500, "cosine")):
        values, classes = counts[:rows], np.arange(rows) // class_size
        add(
            f"`evaluate`, {rows:,} rows of 472 in classes of {class_size:,}, `{distance}`",
            partial(motifind.evaluate, values, classes, distance=distance, threads=1),
            "scikit-learn and NumPy",
            partial(map_of_features, values, classes, distance),
        )


def time_growth(bench: Bench) -> None:
    table = Table(
        "`motifind eval` with `ldpm_8_1` as the set grows",
        "pictures",
        "CPU time a pair",
        "peak memory",
    )
    paths = numbered(bench.data / "corel5k")
    for count in (5000, 15_000):
        folder = bench.empty("eval-many")
        for number in range(count):
            shutil.copyfile(paths[number % len(paths)], folder / f"{number}.jpg")
        command = (bench.program, "eval", folder, "--classes=block:100", "--descriptor=ldpm_8_1")
        nanoseconds = process(*command).cpu / count**2 * 1e9
        table.row(f"{count:,}", f"{nanoseconds:.0f} ns", f"{peak_bytes(*command) / 1e6:.0f} MB")


def time_sheets(bench: Bench) -> None:
    table = Floors("`describe --visualize`, CPU time")
    folder = bench.empty("sheets")
    picture, sheet = folder / "picture.jpg", folder / "sheet.png"
    for width, height, name in (
        (32, 32, "lbp_8_1"),
        (384, 256, "fusion"),
        (384, 256, "dtcwt"),
        (9001, 40, "ltrp"),
        (4000, 3000, "ldpm_8_1"),
        (4000, 3000, "dtcwt"),
    ):
        Image.fromarray(cutout(bench.data, width, height, "RGB")).save(picture, quality=90)
        plain = partial(process, bench.program, "describe", picture, "--descriptor", name)
        ours, floor = best_of(partial(plain, "--visualize", sheet), plain, runs=3)
        (saving,) = cpu_each(partial(Image.open(sheet).save, io.BytesIO(), "PNG", compress_level=1))
        what = "`describe`, and Pillow saving the sheet"
        table.add(f"`{name}`, {width}×{height}", ours.cpu, what, floor.cpu + saving)


def run(bench: Bench) -> None:
    time_commands(bench)
    with threadpool_limits(1):
        time_peers(bench)
    time_growth(bench)
    time_sheets(bench)
