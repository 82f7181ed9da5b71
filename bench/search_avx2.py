"""The `search` suite's comparisons with motifind, Faiss and its BLAS all held to AVX2.

USearch keeps the best instructions that the CPU has.
"""

import ctypes
import importlib
import os

from measure import THREADS, Bench


def run(bench: Bench) -> None:
    os.environ.update(FAISS_SIMD_LEVEL="AVX2", OPENBLAS_CORETYPE="Haswell")
    ctypes.CDLL(bench.held_to_avx2["LD_PRELOAD"])
    search = importlib.import_module("search")  # Its libraries read the environment as they load.
    collection = search.million(bench)
    search.against_peers(bench, collection, THREADS)
    search.against_memory(bench, collection)
