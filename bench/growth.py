"""How time, memory and disk grow from a thousand `fusion` vectors to ten million."""

import shutil
import statistics
from pathlib import Path

import crops
import motifind
import numpy as np
from crops import MILLION, median
from measure import Bench, Table, duration, peak_bytes, process

COUNTS = (1000, 10_000, 100_000, MILLION, 10 * MILLION)
PATTERN_VALUES = 128


def save_vectors(bench: Bench, file: Path, count: int) -> None:
    """Beyond the million, each crop's pattern values are joined to another's colour values."""
    crop_rows = crops.vectors(bench)[:count].astype(np.int8)
    rows = np.lib.format.open_memmap(file, "w+", np.int8, (count, crop_rows.shape[1]))
    for shift, part in enumerate(np.split(rows, count // len(crop_rows))):
        part[:, :PATTERN_VALUES] = crop_rows[:, :PATTERN_VALUES]
        part[:, PATTERN_VALUES:] = np.roll(crop_rows[:, PATTERN_VALUES:], shift, axis=0)
    rows.flush()


def run(bench: Bench) -> None:
    table = Table(
        "Growth",
        *("vectors", "`import`", "disk", "top 10", "`search` process", "its peak memory"),
        *("`index` of one more file", "`info`", "`verify`"),
    )
    photos = sorted((bench.data / "ukbench400").iterdir())[::40]
    for count in COUNTS:
        folder = bench.empty("growth")
        save_vectors(bench, folder / "rows.npy", count)
        db = folder / "index"

        def command(*words: object, db: Path = db) -> float:
            return process(bench.program, *words, "--db", db).wall

        importing = command("import", folder / "rows.npy")
        (folder / "rows.npy").unlink()
        disk = sum(file.stat().st_size for file in db.iterdir())
        query = median(motifind.Collection(db).search, crops.queries(bench)[:41])
        searching = median(lambda photo: command("search", photo), photos)
        memory = max(peak_bytes(bench.program, "search", photo, "--db", db) for photo in photos)
        adding = statistics.median(command("index", photo) for photo in photos)
        table.row(
            *(f"{count:,}", duration(importing), f"{disk / 1e6:,.1f} MB"),
            *(duration(query), duration(searching), f"{memory / 1e6:,.0f} MB", duration(adding)),
            *(duration(command("info")), duration(command("verify"))),
        )
        shutil.rmtree(folder)
