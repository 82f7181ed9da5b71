"""Large indexes of vectors from real pictures, queries for them, and the floor for reading them."""

import ctypes
import statistics
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from measure import THREADS, Bench, call, process
from numpy.typing import NDArray

MILLION = 1_000_000
QUERIES = 1000
LONG_SIDE = 192
INDEXED_SETS = ("corel1k", "corel5k", "vistex864")
# No picture of these is in the sets above.
QUERY_SETS = ("ukbench400", "photos", "fit")

T = TypeVar("T")


def _described(bench: Bench, sets: Iterable[str], count: int, descriptor: str) -> NDArray[Any]:
    def make(folder: Path) -> None:
        pictures = [
            file for name in sets for file in sorted(bench.data.glob(f"{name}/*.[jp][pn]g"))
        ]
        program = bench.build / "bench_crop_vectors"
        process(program, count, LONG_SIDE, folder, "fusion,ldpm_8_1", *pictures)

    rows: NDArray[Any] = np.load(bench.kept(f"crops-{count}", make) / f"{descriptor}.npy", "r")
    return rows


def vectors(bench: Bench, descriptor: str = "fusion") -> NDArray[Any]:
    return _described(bench, INDEXED_SETS, MILLION, descriptor)


def queries(bench: Bench, descriptor: str = "fusion") -> NDArray[Any]:
    return np.random.default_rng(1).permutation(_described(bench, QUERY_SETS, QUERIES, descriptor))


def index(bench: Bench, count: int, descriptor: str = "fusion") -> Path:
    """A new index of the first `count` vectors."""
    matrix = bench.empty("matrix") / "rows.npy"
    np.save(matrix, vectors(bench, descriptor)[:count])
    folder = bench.empty(f"index-{descriptor}-{count}")
    process(bench.program, "import", matrix, "--descriptor", descriptor, "--db", folder)
    matrix.unlink()
    return folder


def median(search: Callable[[T], object], asked: Iterable[T]) -> float:
    """The median time of one call, after one that is not counted."""
    time.sleep(0.3)  # Another engine's threads spin for a while after their work.
    return statistics.median([call(search, query).wall for query in asked][1:])


def reading_time(bench: Bench, size: int, threads: int = THREADS) -> float:
    """That of a vectorised pass over this many bytes of memory."""
    read = ctypes.CDLL(str(bench.build / "libbench_read_floor.so")).read_words
    read.argtypes = [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_uint]
    words = np.arange(size // 8, dtype=np.uint64)
    return median(lambda _: read(words.ctypes.data, len(words), threads), range(20))
