"""What an approximate index would give instead: Faiss's HNSW over the same million vectors.

It answers a query on one thread, so motifind is held to one too.
"""

from typing import Any

import crops
import faiss
import motifind
import numpy as np
from crops import MILLION, median
from measure import Bench, Table, call, duration

LINKS = 32
QUERIES = 200


def run(bench: Bench) -> None:
    rows, queries = np.array(crops.vectors(bench)), crops.queries(bench)[:QUERIES]
    collection = motifind.Collection(crops.index(bench, MILLION))
    faiss.normalize_L2(rows)
    graph = faiss.IndexHNSWFlat(rows.shape[1], LINKS, faiss.METRIC_INNER_PRODUCT)
    building = duration(call(graph.add, rows).wall)
    memory = len(faiss.serialize_index(graph)) / MILLION
    title = f"HNSW with {LINKS} links: built in {building}, {memory:,.0f} bytes a picture in memory"
    table = Table(title, "work", "efSearch", "time", "recall", "motifind's time")
    for count, efforts in ((10, (16, 128, 1024)), (400, (400, 2048))):

        def exact(query: Any, count: int = count) -> set[int]:
            found = collection.search(query, count, rerank=False, threads=1)
            return {int(match.name) for match in found}

        def approximate(query: Any, count: int = count) -> set[int]:
            return set(graph.search(query[None], count)[1][0].tolist())

        truths = [exact(query) for query in queries]
        ours = duration(median(exact, queries))
        for effort in efforts:
            graph.hnsw.efSearch = effort
            found = sum(
                len(approximate(q) & truth) for q, truth in zip(queries, truths, strict=True)
            )
            theirs = duration(median(approximate, queries))
            table.row(f"top {count}", effort, theirs, f"{found / count / QUERIES:.1%}", ours)
