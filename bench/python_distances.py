"""`motifind.distances`, for every distance and for matrices of many shapes."""

from functools import partial
from typing import Any

import motifind
import numpy as np
from measure import Bench, Floors, Peers
from scipy.spatial.distance import cdist
from scipy.special import gammaln
from short_calls import Job, add_fastest, cpu_each
from sklearn.metrics import pairwise_distances
from sklearn.metrics.pairwise import additive_chi2_kernel
from threadpoolctl import threadpool_limits

# SciPy's names. It lacks d1sq and d1, which are as much work as canberra.
METRICS = {
    **dict.fromkeys(["d1sq", "d1", "canberra"], "canberra"),
    "l1": "cityblock",
    "l2": "euclidean",
    "cosine": "cosine",
}


def distance_peers(rows: Any, columns: Any, distance: str) -> dict[str, Job]:
    if distance == "kld":
        return {"NumPy": partial(numpy_divergences, rows, columns)}
    if distance == "chi2":
        return {"scikit-learn": partial(additive_chi2_kernel, rows, columns)}
    peers: dict[str, Job] = {"SciPy": partial(cdist, rows, columns, METRICS[distance])}
    if distance in ("l1", "l2", "cosine"):
        peers["scikit-learn"] = partial(pairwise_distances, rows, columns, METRICS[distance])
    return peers


def numpy_divergences(rows: Any, columns: Any) -> object:
    a1, b1 = rows[:, None, 0::2].astype(float), rows[:, None, 1::2].astype(float)
    a2, b2 = columns[:, 0::2].astype(float), columns[:, 1::2].astype(float)
    own = gammaln(1 / b1)
    first = np.log(b1 * a2 / (b2 * a1)) + gammaln(1 / b2) - own - 1 / b1
    return (first + np.exp(b2 * np.log(a1 / a2) + gammaln((b2 + 1) / b1) - own)).sum(2)


def run(bench: Bench) -> None:
    paths = sorted((bench.data / "corel5k").glob("*.jpg"))[::5]
    names = ("lbp_8_1", "ldpm_8_1", "dlep", "fusion", "ggd")
    values = {name: motifind.describe(paths, name).astype(np.float32) for name in names}
    counts = values["ldpm_8_1"]
    usual = ("l1", "l2", "cosine", "d1sq")
    cases = [
        (counts[:500], counts, (*METRICS, "chi2")),
        (values["lbp_8_1"], values["lbp_8_1"], usual),
        (values["dlep"][:200], values["dlep"], usual),
        (counts[:1], np.tile(counts, (50, 1)), usual),
        (counts[:3], counts[:7], ("l2",)),
        (values["fusion"], values["fusion"], ("cosine",)),
        (values["ggd"][:200], values["ggd"], ("kld",)),
    ]
    table = Peers("`distances`, one thread")
    products: list[tuple[str, list[float]]] = []
    with threadpool_limits(1):
        for rows, columns, distances in cases:
            for distance in distances:
                work = f"`{distance}`, {len(rows):,} × {len(columns):,} rows of {rows.shape[1]:,}"
                ours = partial(motifind.distances, rows, columns, distance, threads=1)
                add_fastest(table, work, ours, distance_peers(rows, columns, distance))
                if distance in ("l2", "cosine") and len(columns) > 100:
                    product = partial(np.matmul, rows.copy(), columns.T)
                    products.append((work, cpu_each(ours, product)))
    floors = Floors("`distances` beside a bare matrix product, one thread")
    for work, (own, least) in products:
        floors.add(work, own, "NumPy's float32 product", least)
