"""The commands that work on an index, and the options of a search, each beside its floor."""

import os
import shutil
import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import crops
import motifind
from crops import MILLION, median
from measure import Bench, Floors, Table, call, process
from PIL import Image

FILES = 100_000
FILES_A_FOLDER = 200
WINDOWS = 58
# Our records and indexes, with no check and no work for each record outside SQLite.
COPY_ENTRIES = """
    PRAGMA cache_size = -32768; BEGIN;
    CREATE TABLE copied(key INTEGER PRIMARY KEY, folder, leaf, size, modified, changed, status, row,
                        problem, seal, UNIQUE(folder, leaf));
    CREATE INDEX by_row ON copied(row);
    INSERT INTO copied SELECT * FROM entries;"""
COPY_CONTENTS = """
    CREATE TABLE hashes(row INTEGER PRIMARY KEY, hash, width, height, pages, format, seal);
    CREATE INDEX by_hash ON hashes(substr(hash, 1, 4));
    INSERT INTO hashes SELECT * FROM contents;"""


def make_tree(bench: Bench, tree: Path) -> None:
    """Small crops, named as a phone names its photos, in two halves of many folders."""
    pictures = [Image.open(file) for file in sorted((bench.data / "corel1k").iterdir())]
    random = Random(1)
    for number in range(FILES):
        folder = tree / str(2 * number // FILES) / str(number // FILES_A_FOLDER)
        folder.mkdir(parents=True, exist_ok=True)
        x, y = random.randrange(190), random.randrange(190)
        crop = random.choice(pictures).crop((x, y, x + 64, y + 48))
        crop.save(folder / f"IMG_20240131_{number:06}.jpg")


def size_of(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.iterdir())


def sql_time(bench: Bench, db: Path, script: str) -> float:
    """On a copy of the catalogue."""
    copy = shutil.copy(db / "catalogue.sqlite", bench.empty("sql"))
    os.sync()
    with closing(sqlite3.connect(copy)) as catalogue:
        return call(catalogue.executescript, script).wall


def writing_time(bench: Bench, size: int, *, synced: bool) -> float:
    options = (
        "bs=8M",
        f"count={size}",
        "iflag=count_bytes",
        "status=none",
        *synced * ["conv=fsync"],
    )
    return process("dd", "if=/dev/zero", f"of={bench.empty('written') / 'file'}", *options).wall


def upkeep(bench: Bench, title: str, db: Path, removed: object) -> None:
    """Each floor includes starting the program."""
    table = Floors(title)
    start = median(lambda _: process(bench.program, "--version"), range(9))

    def add(*words: object, on: Path, floor: str, least: float) -> None:
        os.sync()
        table.add(
            f"`{words[0]}`", process(bench.program, *words, "--db", on).wall, floor, start + least
        )

    sql = partial(sql_time, bench, db)
    count = len(motifind.Collection(db))
    columns = size_of(db) - (db / "catalogue.sqlite").stat().st_size
    storing = writing_time(bench, columns, synced=True)
    listing = sql("SELECT max(leaf) FROM (SELECT leaf, row FROM entries ORDER BY +leaf LIMIT -1)")
    scratch = bench.empty("upkeep")
    matrix, copy = scratch / "rows.npy", scratch / "merged"
    add("info", on=db, floor="starting", least=0)
    checking = sql("PRAGMA integrity_check") + crops.reading_time(bench, columns)
    add("verify", on=db, floor="SQLite's check, and reading", least=checking)
    writing = writing_time(bench, count * 1024, synced=False)
    add("export", matrix, on=db, floor="sorting in SQLite, and writing", least=listing + writing)
    importing = storing + sql(COPY_ENTRIES + "COMMIT")
    add("import", matrix, on=scratch / "imported", floor="inserting, and writing", least=importing)
    merging = storing + sql(COPY_ENTRIES + COPY_CONTENTS + "COMMIT")
    add("merge", db, on=copy, floor="inserting, and writing", least=merging)
    gone = motifind.Collection(shutil.copytree(db, scratch / "trial")).remove(str(removed))
    deleting = f"DELETE FROM entries WHERE row < {gone};"
    add("remove", removed, on=copy, floor="deleting in SQLite", least=sql(deleting))
    renumbering = sql_time(bench, copy, f"UPDATE entries SET row = row - {gone}; VACUUM")
    compacting = renumbering + storing * (1 - gone / count)
    add("compact", on=copy, floor="renumbering in SQLite, and writing", least=compacting)
    shutil.rmtree(scratch)


def search_options(bench: Bench) -> None:
    table = Floors("A search's options, among a million `fusion` vectors")
    collection = motifind.Collection(crops.index(bench, MILLION))
    queries = crops.queries(bench)
    photos = sorted((bench.data / "ukbench400").iterdir())[::10]
    reading = crops.reading_time(bench, MILLION * 256)
    options: dict[str, dict[str, Any]] = {
        "none": {},
        "`ignore_colour`": {"ignore_colour": True},
        "`region`": {"region": (40, 40, 200, 150)},
        "`any_orientation`": {"any_orientation": True},
        "2 liked and 2 unliked": {"like": list(queries[:2]), "unlike": list(queries[2:4])},
        "20 liked and 20 unliked": {"like": list(queries[:20]), "unlike": list(queries[20:40])},
    }
    for name, chosen in options.items():
        taken = median(partial(collection.search, **chosen), photos)
        table.add(name, taken, "reading the vectors once", reading)


def filters_and_regions(bench: Bench, tree: Path, db: Path) -> None:
    table = Floors(f"Filters and regions, among {FILES:,} files")
    queries = crops.queries(bench)[:41]
    collection = motifind.Collection(db)
    plain = median(collection.search, queries)
    for name, folder in (("one folder", tree / "0/0"), ("half", tree / "0"), ("all", tree)):
        first = call(collection.search, queries[0], under=folder).wall
        table.add(f"`under` {name}, first", first, "a plain search", plain)
        taken = median(partial(collection.search, under=folder), queries)
        table.add(f"`under` {name}, again", taken, "a plain search", plain)

    def index_regions(folder: Path) -> None:
        process(bench.program, "index", bench.data / "corel5k", "--regions", "--db", folder)

    regions = motifind.Collection(bench.kept("regions-index", index_regions))
    reading = crops.reading_time(bench, len(regions) * (1 + WINDOWS) * 256)
    work = f"{len(regions):,} pictures with regions"
    table.add(work, median(regions.search, queries), "reading their windows", reading)


def run(bench: Bench) -> None:
    tree = bench.kept("small-crops", partial(make_tree, bench))
    small, middling, large = (bench.empty(f"{size}-files") for size in ("few", "some", "many"))
    folders = [tree / f"0/{number}" for number in range(50)]
    disk = Table("Disk", "files", "bytes a picture")
    for db, paths in ((small, folders[:5]), (middling, folders), (large, [tree])):
        process(bench.program, "index", *paths, "--db", db)
        count = len(motifind.Collection(db))
        disk.row(f"{count:,}", size_of(db) // count)
    upkeep(bench, "Commands on 1,000 files", small, tree / "0/0")
    upkeep(bench, f"Commands on {FILES:,} files", large, tree / "0")
    upkeep(bench, "Commands on a million imported vectors", crops.index(bench, MILLION), 0)
    filters_and_regions(bench, tree, large)
    search_options(bench)
