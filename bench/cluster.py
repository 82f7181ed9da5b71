"""Dask workers of one thread each, beside one process with as many threads."""

from functools import partial
from pathlib import Path

import motifind
import numpy as np
from distributed import LocalCluster
from measure import THREADS, Bench, Floors, best_of, call
from motifind.dask import ShardedCollection
from short_calls import cost_each

PHOTO_COPIES = 20
VECTORS = 200_000
QUERIES = 100


def copy_photos(bench: Bench, folder: Path) -> None:
    """Bytes after the end of a JPEG make it another file, which has to be decoded."""
    for photo in (bench.data / "photos").glob("*.jpg"):
        for copy in range(PHOTO_COPIES):
            (folder / f"{copy}-{photo.name}").write_bytes(photo.read_bytes() + bytes([copy]))


def fill(single: motifind.Collection, shards: list[Path]) -> None:
    """With each picture's vector in many orders, so that no two rows are equal."""
    known = single.vectors().values
    shifts = np.arange(1, VECTORS // len(known))
    for shard, some in zip(shards, np.array_split(shifts, len(shards)), strict=True):
        vectors = np.vstack([np.roll(known, shift, 1) for shift in some])
        ids = [f"{shard.name}/{row}" for row in range(len(vectors))]
        for index in (single, motifind.Collection(shard)):
            index.add_vectors(ids, vectors)


def run(bench: Bench) -> None:
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    photos = bench.kept("cluster-photos", partial(copy_photos, bench))
    table = Floors(f"Dask, {THREADS} workers of one thread")
    with LocalCluster(n_workers=THREADS, threads_per_worker=1, **loopback) as cluster:

        def index_shards(folder: Path) -> None:
            with ShardedCollection(bench.empty("cluster-shards"), cluster) as sharded:
                sharded.index(folder)

        def index_single(folder: Path) -> None:
            motifind.Collection(bench.empty("cluster-single")).index(folder)

        for kind, folder in (("camera photos", photos), ("small JPEGs", bench.data / "corel5k")):
            jobs = (partial(call, index, folder) for index in (index_shards, index_single))
            ours, floor = best_of(*jobs, runs=2)
            count = len(list(folder.glob("*.jpg")))
            table.add(f"`index`, {count:,} {kind}", ours.wall, "one process", floor.wall)

        single = motifind.Collection(bench.work / "cluster-single")
        queries = motifind.describe(sorted((bench.data / "corel1k").glob("*.jpg"))[:QUERIES])
        with ShardedCollection(bench.work / "cluster-shards", cluster) as sharded:
            fill(single, sharded.shards)
            for count in (1, QUERIES):
                searches = (partial(one.search_many, queries[:count]) for one in (sharded, single))
                ours, floor = cost_each(*searches)
                work = f"{count} × 10 results among {VECTORS:,}, in {len(sharded.shards)} shards"
                table.add(work, ours.wall, "one index", floor.wall)
