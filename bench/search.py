"""Exact search among a million vectors, beside Faiss, USearch and the speed of memory.

motifind is called through Python, and gives names. The peers give only row numbers.
"""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import crops
import faiss
import motifind
import numpy as np
import usearch.index
from crops import MILLION, median
from measure import THREADS, Bench, Floors, Table, best_of, call, duration, process, three_digits

# Takes a matrix of queries and a count.
Engine = Callable[[Any, int], object]

SINGLE_QUERIES = 101
# USearch keeps every distance of a call, 16 GB for 1,000 queries. It and Faiss's 8-bit scans take
# as long for each query of a batch, so they are timed on this many and scaled.
SAMPLE = 50


def usearch_exact(rows: Any, threads: int) -> Engine:
    narrow = rows.astype(np.int8)
    return lambda queries, count: usearch.index.search(
        narrow, queries.astype(np.int8), count, "cos", exact=True, threads=threads
    )


def faiss_indexes(rows: Any) -> dict[str, Any]:
    """The last is the quickest, but ranks by products and not by cosines."""
    unit = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    indexes = {}
    for kind, added in (("Flat", unit), ("SQ8", unit), ("SQ8_direct_signed", np.array(rows))):
        index = faiss.index_factory(rows.shape[1], kind, faiss.METRIC_INNER_PRODUCT)
        index.train(added[::20].copy())
        index.add(added)
        indexes[f"Faiss {kind}"] = index
    return indexes


def check_exact(collection: motifind.Collection, flat: Any, queries: Any) -> None:
    """A quick wrong answer must not pass for a result."""
    cosines, _ = flat.search(queries / np.linalg.norm(queries, axis=1, keepdims=True), 400)
    singly = [collection.search(query, 400, rerank=False) for query in queries]
    for found in (singly, collection.search_many(queries, 400, rerank=False)):
        distances = [[match.distance for match in matches] for matches in found]
        np.testing.assert_allclose(distances, 1 - cosines, atol=1e-5)


def check_d1sq(collection: motifind.Collection, rows: Any, query: Any) -> None:
    terms = (((part - query) / (1 + part + query)) ** 2 for part in np.array_split(rows, 100))
    least = np.sort(np.concatenate([part.sum(axis=1) for part in terms]))[:10]
    np.testing.assert_allclose([match.distance for match in collection.search(query)], least, 1e-5)


def alone(engine: Engine, queries: Any, count: int) -> float:
    return median(lambda query: engine(query[None], count), queries[:SINGLE_QUERIES])


def together(engine: Engine, queries: Any, count: int) -> float:
    """Scaled to all the queries."""
    time.sleep(0.3)
    (cost,) = best_of(lambda: call(engine, queries, count), runs=3)
    return cost.wall * crops.QUERIES / len(queries)


def against_peers(bench: Bench, collection: motifind.Collection, *counts: int) -> None:
    """With each of these numbers of threads."""
    rows, queries = crops.vectors(bench), crops.queries(bench)
    indexes = faiss_indexes(rows)
    check_exact(collection, indexes["Faiss Flat"], queries[:20])
    names = ["USearch", *indexes]
    table = Table(
        f"A million `fusion` vectors, {faiss.SIMDConfig.get_level_name()}",
        "work",
        "motifind",
        *names,
        "times the fastest",
    )

    def compare(work: str, ours: float, theirs: list[float]) -> None:
        table.row(work, *map(duration, [ours, *theirs]), three_digits(min(theirs) / ours))

    for threads in dict.fromkeys(counts):
        faiss.omp_set_num_threads(threads)
        peers = [usearch_exact(rows, threads), *(index.search for index in indexes.values())]
        plain = partial(collection.search_many, rerank=False, threads=threads)
        on = "" if threads == THREADS else ", one thread"
        default = partial(collection.search_many, threads=threads)
        ten, many = ([alone(peer, queries[:21], count) for peer in peers] for count in (10, 400))
        compare(f"top 10{on}", alone(plain, queries, 10), ten)
        compare(f"top 400{on}", alone(plain, queries, 400), many)
        compare(f"top 400 re-ranked, and 10 named{on}", alone(default, queries, 10), many)
        for count in (10, 400) if threads == THREADS else ():
            theirs = [
                together(peer, queries if name == "Faiss Flat" else queries[:SAMPLE], count)
                for name, peer in zip(names, peers, strict=True)
            ]
            compare(f"top {count}, 1,000 queries", together(plain, queries, count), theirs)


def against_memory(bench: Bench, fusion: motifind.Collection) -> None:
    table = Floors("Top 10 of a million, by each distance")
    counts = motifind.Collection(crops.index(bench, MILLION, "ldpm_8_1"))
    check_d1sq(counts, crops.vectors(bench, "ldpm_8_1"), crops.queries(bench, "ldpm_8_1")[0])
    for collection, row_bytes, distances in (
        (counts, 472, ("d1sq", "d1", "canberra")),
        (counts, 1888, ("l1", "l2", "chi2", "cosine")),
        (fusion, 256, ("cosine", "l1", "l2", "canberra")),
    ):
        name = collection.descriptor.info.name
        floor = crops.reading_time(bench, MILLION * row_bytes)
        for distance in distances:
            search = partial(collection.search, distance=distance, rerank=False)
            taken = median(search, crops.queries(bench, name)[:41])
            table.add(f"`{name}`, `{distance}`", taken, f"reading {row_bytes:,} bytes a row", floor)


def whole_process(bench: Bench, large: motifind.Collection) -> None:
    small = crops.index(bench, 1000)
    photos = sorted((bench.data / "ukbench400").iterdir())[::10]

    def searching(folder: object) -> float:
        return median(lambda photo: process(bench.program, "search", photo, "--db", folder), photos)

    peer = alone(usearch_exact(crops.vectors(bench), THREADS), crops.queries(bench)[:21], 10)
    at_thousand, at_million = searching(small), searching(large.folder)
    columns = (
        "among 1,000,000",
        "among 1,000",
        "one USearch query among 1,000,000",
        "over their sum",
    )
    Table("One `motifind search` process", *columns).row(
        *map(duration, (at_million, at_thousand, peer)),
        three_digits(at_million / (at_thousand + peer)),
    )


def million(bench: Bench) -> motifind.Collection:
    return motifind.Collection(crops.index(bench, MILLION))


def run(bench: Bench) -> None:
    collection = million(bench)
    against_peers(bench, collection, THREADS, 1)
    against_memory(bench, collection)
    whole_process(bench, collection)
