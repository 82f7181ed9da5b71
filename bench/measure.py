"""What the suites share: their folders, timers, and a table that sets a time beside another."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

THREADS = len(os.sched_getaffinity(0))


@dataclass(frozen=True)
class Bench:
    build: Path
    data: Path
    work: Path  # Inputs that take long to make stay here for the next run.

    @property
    def program(self) -> Path:
        return self.build / "motifind"

    @property
    def held_to_avx2(self) -> dict[str, str]:
        """The environment in which a process's motifind kernels use nothing beyond AVX2."""
        return {"LD_PRELOAD": str(self.build / "libbench_hold_to_avx2.so")}

    def kept(self, name: str, make: Callable[[Path], object]) -> Path:
        """A folder that `make` has filled, now or in an earlier run."""
        folder, done = self.work / name, self.work / f"{name}.done"
        if not done.exists():
            make(self.empty(name))
            done.touch()
        return folder

    def empty(self, name: str) -> Path:
        folder = self.work / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        return folder


@dataclass(frozen=True)
class Cost:
    """In seconds."""

    wall: float
    cpu: float


def process(*command: object, env: Mapping[str, str] | None = None) -> Cost:
    words = [str(word) for word in command]
    quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    environment = {**os.environ, **(env or {})}
    began = time.perf_counter()
    _, status, usage = os.wait4(
        os.posix_spawnp(words[0], words, environment, file_actions=quiet), 0
    )
    if status != 0:
        sys.exit(f"failed: {' '.join(words[:8])}")
    return Cost(time.perf_counter() - began, usage.ru_utime + usage.ru_stime)


def call(function: Callable[..., object], *arguments: object, **options: object) -> Cost:
    began, cpu = time.perf_counter(), time.process_time()
    function(*arguments, **options)
    return Cost(time.perf_counter() - began, time.process_time() - cpu)


def peak_bytes(*command: object) -> int:
    """The most resident memory that the process had, mapped files included."""
    words = ["/usr/bin/time", "-f", "%M", *map(str, command)]
    done = subprocess.run(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    return int(done.stderr.splitlines()[-1]) * 1024


def best_of(*jobs: Callable[[], Cost], runs: int = 5) -> list[Cost]:
    """The least cost of each job. They take turns, so that a busy spell hits all alike."""
    rounds = [[job() for job in jobs] for _ in range(runs)]
    return [
        Cost(min(cost.wall for cost in costs), min(cost.cpu for cost in costs))
        for costs in zip(*rounds, strict=True)
    ]


def duration(seconds: float) -> str:
    for unit, name in ((1.0, "s"), (1e-3, "ms")):
        if seconds >= unit:
            return f"{three_digits(seconds / unit)} {name}"
    return f"{three_digits(seconds * 1e6)} µs"


def three_digits(value: float) -> str:
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


class Table:
    """Prints Markdown, a row at a time."""

    def __init__(self, title: str, *columns: str) -> None:
        print(f"\n### {title}\n")
        self.row(*columns)
        self.row(*("---" for _ in columns))

    def row(self, *cells: object) -> None:
        print("|", " | ".join(map(str, cells)), "|", flush=True)


class Floors(Table):
    """Each time as a multiple of the least that the work could take."""

    def __init__(self, title: str) -> None:
        super().__init__(title, "work", "time", "floor", "its time", "times the floor")

    def add(self, work: str, ours: float, floor: str, least: float) -> None:
        self.row(work, duration(ours), floor, duration(least), three_digits(ours / least))


class Peers(Table):
    """Each speed as a multiple of another tool's."""

    def __init__(self, title: str) -> None:
        super().__init__(title, "work", "time", "peer", "its time", "times as fast")

    def add(self, work: str, ours: float, peer: str, theirs: float) -> None:
        self.row(work, duration(ours), peer, duration(theirs), three_digits(theirs / ours))
