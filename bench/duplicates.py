"""`motifind duplicates` beside a Faiss range search, and beside reading the files that it must."""

import json
import shutil
import subprocess
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from random import Random

import faiss
import motifind
from blends import blends, kept_index, write_copy
from duplicates_edits import Draft
from measure import THREADS, Bench, Floors, Peers, Table, best_of, call, duration, process
from PIL import Image, ImageOps

FAISS_QUERIES = 2048
IDENTICAL_FILES = 20_000


def faiss_seconds(db: Path) -> float:
    """Each query costs the same, so a sample of them is timed and scaled."""
    vectors = motifind.Collection(db).vectors().values
    faiss.normalize_L2(vectors)
    faiss.omp_set_num_threads(THREADS)
    index = faiss.IndexFlatIP(vectors.shape[1])
    index.add(vectors)
    (cost,) = best_of(partial(call, index.range_search, vectors[:FAISS_QUERIES], 0.95), runs=2)
    return cost.wall * len(vectors) / FAISS_QUERIES


def time_growth(bench: Bench, indexes: dict[int, Path]) -> None:
    peers, rows = Peers("Small pictures, one in ten an edited copy"), []
    for count, db in indexes.items():
        # One long run gives the time, the groups and the peak of memory.
        found, peak = bench.work / "groups.jsonl", bench.work / "peak.txt"
        command = ["/usr/bin/time", "-f%M", "-o", peak, bench.program, "duplicates", "--json"]
        with found.open("wb") as out:
            words = [*map(str, command), "--db", str(db)]
            cost = call(subprocess.run, words, stdout=out, check=True)
        peers.add(f"{count:,} pictures", cost.wall, "Faiss flat range search", faiss_seconds(db))
        sources = [
            {Path(file["path"]).stem.partition("~")[0] for file in json.loads(line)["files"]}
            for line in found.read_text().splitlines()
        ]
        planted = sum(len(group) == 1 for group in sources)
        rows.append(
            (
                f"{count:,}",
                duration(cost.wall / count),
                f"{int(peak.read_text()) >> 10} MiB",
                f"{planted / (count / 10):.1%}",
                len(sources) - planted,
            )
        )
    table = Table("Growth", "pictures", "time each", "memory", "copies found", "other groups")
    for row in rows:
        table.row(*row)


def camera_collection(bench: Bench) -> Path:
    """Each photo, an export for the web, a crop, and the photo saved again."""

    def make(folder: Path) -> None:
        for path in sorted((bench.data / "photos").glob("*.jpg")):
            shutil.copy(path, folder)
            photo = ImageOps.exif_transpose(Image.open(path))
            photo.save(folder / f"{path.stem}-saved.jpg", quality=80)
            ImageOps.contain(photo, (1600, 1600)).save(folder / f"{path.stem}-web.jpg", quality=85)
            ImageOps.crop(photo, 200).save(folder / f"{path.stem}-crop.jpg", quality=90)

    return bench.kept("camera-copies", make)


def card_of(bench: Bench, indexed: Path) -> Path:
    """900 new pictures, and edited copies of 100 that are indexed."""

    def make(folder: Path) -> None:
        random = Random(1)
        for path in blends(bench, range(200, 201)).glob("*[0-8].jpg"):
            if "~" not in path.name:
                shutil.copy(path, folder)
        for path in random.sample(sorted(indexed.glob("*-*00.jpg")), 100):
            write_copy(Draft(Image.open(path).convert("RGB")), folder, path.stem, random)

    return bench.kept("card", make)


def identical_files(bench: Bench) -> Path:
    def make(folder: Path) -> None:
        for number in range(IDENTICAL_FILES):
            shutil.copy(bench.data / f"corel5k/{1 + number % 4}.jpg", folder / f"{number}.jpg")

    return bench.kept("identical-files", make)


def decode_all(folder: Path) -> None:
    with ThreadPoolExecutor(THREADS) as workers:
        for _ in workers.map(motifind.read_picture, folder.iterdir()):
            pass


def run(bench: Bench) -> None:
    few, *more = (blends(bench, part) for part in (range(100, 120), range(100), range(120, 200)))
    indexes = {
        20_000: kept_index(bench, "blends-20k.index", few),
        200_000: kept_index(bench, "blends-200k.index", few, *more),
    }
    camera, card, identical = camera_collection(bench), card_of(bench, few), identical_files(bench)
    time_growth(bench, indexes)

    floors = Floors("Other collections")

    def add(work: str, options: list[object], floor: str, job: Callable[[], object]) -> None:
        ours = partial(process, bench.program, "duplicates", "--json", "--db", *options)
        cost, least = best_of(ours, partial(call, job), runs=2)
        floors.add(work, cost.wall, floor, least.wall)

    db = kept_index(bench, "camera-copies.index", camera)
    add("7 camera photos, 3 copies each", [db], "decoding all", partial(decode_all, camera))
    db = kept_index(bench, "identical-files.index", identical)
    listing = partial(process, "find", identical, "-printf", "%p %s %T@\\n")
    add(f"{IDENTICAL_FILES:,} files, 4 contents", [db], "`find` with sizes and times", listing)
    for count, db in indexes.items():

        def search_each(db: Path = db) -> None:
            motifind.Collection(db).search_many(list(card.iterdir()), rerank=False)

        work = f"`--against` 1,000 pictures, among {count:,}"
        add(work, [db, "--against", card], "a search for each", search_each)
