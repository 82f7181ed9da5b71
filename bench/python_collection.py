"""`Collection`'s calls from Python, beside the same calls from C++."""

import ctypes
from functools import partial
from pathlib import Path
from typing import Any

import motifind
import numpy as np
from measure import THREADS, Bench, Floors
from short_calls import Job, cost_each

PICTURES = 5000
VECTORS = 50_000


def arguments_of(matrix: Any) -> tuple[Any, ...]:
    return matrix.ctypes.data_as(ctypes.c_void_p), *matrix.shape


def run(bench: Bench) -> None:
    bare = ctypes.CDLL(str(bench.build / "libbench_bare_calls.so"))
    table = Floors(f"`Collection` in Python, {THREADS} threads")

    def add(work: str, ours: Job, floor: Job) -> None:
        own, least = cost_each(ours, floor)
        table.add(work, own.wall, "C++", least.wall)

    def opened(folder: Path) -> motifind.Collection:
        bare.open_index(bytes(folder))
        return motifind.Collection(folder)

    # A small index, where the scan hides the least of what Python adds.
    collection = opened(bench.empty("python-pictures"))
    collection.index(bench.data / "corel5k")
    queries = motifind.describe(sorted((bench.data / "corel1k").glob("*.jpg"))).astype("f4")
    for rows in (1, len(queries)):
        bare.set_queries(*arguments_of(queries[:rows]))
        method, asked = (
            (collection.search_many, queries) if rows > 1 else (collection.search, queries[0])
        )
        for count, rerank in ((10, True), (10, False), (400, False)):
            add(
                f"`{method.__name__}`, {rows:,} × {count} results among {PICTURES:,}"
                + (", re-ranked" if rerank else ""),
                partial(method, asked, count, rerank=rerank),
                partial(bare.search, count, rerank),
            )
    add(f"`index` of {PICTURES:,} unchanged files", collection.index, bare.refresh)
    for name in ("duplicates", "info", "verify", "compact"):
        add(f"`{name}`", getattr(collection, name), getattr(bare, name))
    add("`len`", partial(len, collection), bare.size)
    path = bench.data / "corel1k/300.jpg"
    add(
        "`search` for a file",
        partial(collection.search, path),
        partial(bare.search_file, bytes(path)),
    )
    file = path.read_bytes()
    store, store_barely = (
        partial(collection.add, "a", file),
        partial(bare.add, b"a", file, len(file)),
    )
    add(
        "`add` and `remove`",
        lambda: (store(), collection.remove("a")),
        lambda: (store_barely(), bare.remove_id(b"a")),
    )
    store()
    add("`get`", partial(collection.get, "a"), partial(bare.get, b"a"))
    add(
        f"`merge` of {PICTURES:,}",
        lambda: opened(bench.empty("python-merged")).merge(collection),
        lambda: (opened(bench.empty("python-merged")), bare.merge(bytes(collection.folder))),
    )

    # Each picture's vector in many orders, so that no two rows are equal.
    known = collection.vectors().values[:PICTURES]
    matrix = np.vstack([np.roll(known, shift, 1) for shift in range(VECTORS // PICTURES)])
    ids = list(map(str, range(VECTORS)))

    def add_barely(rows: int) -> None:
        opened(bench.empty("python-vectors"))
        bare.add_vectors(*arguments_of(matrix[:rows]))

    def add_vectors(rows: int) -> None:
        opened(bench.empty("python-vectors")).add_vectors(ids[:rows], matrix[:rows])

    for rows in (100, VECTORS):
        add(f"`add_vectors`, {rows:,}", partial(add_vectors, rows), partial(add_barely, rows))
        filled = opened(bench.work / "python-vectors")
        add(f"`vectors`, {rows:,}", filled.vectors, bare.vectors)
