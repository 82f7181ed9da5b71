"""For the suites that call the Python package: real pixels of any shape, and calls that repeat."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import numpy as np
from measure import Cost, Peers, best_of, call
from numpy.typing import NDArray
from PIL import Image

Job = Callable[[], object]
Pixels = NDArray[np.uint8]

SPELL = 0.005  # Seconds for which a short call is repeated.


@cache
def photo(data: Path, mode: str) -> Pixels:
    return np.asarray(Image.open(data / "photos/cairn.jpg").reduce(2).convert(mode))


def cutout(data: Path, width: int, height: int, mode: str = "L") -> Pixels:
    """From the middle of a photo, which is mirrored at its edges as often as needed."""
    pixels = photo(data, mode)
    for axis, side in enumerate((height, width)):
        length = pixels.shape[axis]
        places = np.pad(np.arange(length), side, "symmetric")[(length + side) // 2 :][:side]
        pixels = pixels.take(places, axis)
    return pixels


def cost_each(*jobs: Job) -> list[Cost]:
    """`best_of` for calls of any length. One that takes over half a second is made only once."""

    def timer(job: Job) -> Callable[[], Cost]:
        first = call(job)
        if first.cpu > 0.5:
            return lambda: first
        return partial(mean_cost, job, 1 + int(SPELL / call(job).wall))

    return best_of(*map(timer, jobs), runs=3)


def mean_cost(job: Job, times: int) -> Cost:
    def repeat() -> None:
        for _ in range(times):
            job()

    cost = call(repeat)
    return Cost(cost.wall / times, cost.cpu / times)


def cpu_each(*jobs: Job) -> list[float]:
    return [cost.cpu for cost in cost_each(*jobs)]


def add_fastest(table: Peers, work: str, ours: Job, peers: dict[str, Job]) -> None:
    own, *theirs = cpu_each(ours, *peers.values())
    least, peer = min(zip(theirs, peers, strict=True))
    table.add(work, own, peer, least)
