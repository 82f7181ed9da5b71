"""Runs suites of benchmarks, and prints their tables as Markdown. scripts/bench calls it."""

import argparse
import importlib
import multiprocessing
import sys
from pathlib import Path

from measure import Bench

# Each is a module with `run(bench)`.
SUITES = [
    "search",
    "search_avx2",
    "graph_search",
    "growth",
    "commands",
    "descriptors",
    "fusion_copies",
    "evaluation",
    "python_calls",
    "python_distances",
    "python_collection",
    "cluster",
    "routes",
    "duplicates",
    "decoding",
    "indexing",
    "regions",
]


def run_suite(name: str, bench: Bench) -> None:
    sys.path.insert(0, str(bench.build / "python"))
    print(f"\n## {name}", flush=True)
    importlib.import_module(name).run(bench)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the benchmark sets")
    parser.add_argument("suites", nargs="*", help=f"by default all: {', '.join(SUITES)}")
    parser.add_argument("--build", type=Path, default=Path("build/dev"))
    parser.add_argument("--work", type=Path, default=Path("build/bench"), help="for made inputs")
    options = parser.parse_args()
    if unknown := set(options.suites) - set(SUITES):
        parser.error(f"no such suite: {', '.join(unknown)}")
    bench = Bench(options.build.resolve(), options.data.resolve(), options.work.resolve())
    for name in options.suites or SUITES:
        # A process each, so that no suite inherits another's threads or memory.
        suite = multiprocessing.get_context("spawn").Process(target=run_suite, args=(name, bench))
        suite.start()
        suite.join()
        if suite.exitcode != 0:
            sys.exit(f"the suite {name} failed")


if __name__ == "__main__":
    main()
