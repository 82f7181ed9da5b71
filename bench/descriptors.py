"""Every descriptor on one thread, on pictures of many shapes, with and without AVX-512."""

import io
import logging
import multiprocessing
import os
import warnings
from functools import partial

import motifind
from descriptor_peers import PEERS, peer_of
from measure import Bench, Floors, Table, three_digits
from PIL import Image
from short_calls import cpu_each, cutout

USUAL = (384, 256)
SHAPES = [(32, 32), (131, 77), USUAL, (9001, 40), (40, 9001), (4000, 3000)]
GRID = "7x7"
FUSION_SIDE = 192

# Seconds, by peer and shape.
PeerTimes = dict[tuple[str, tuple[int, int]], float]


def time_peers(bench: Bench) -> PeerTimes:
    warnings.filterwarnings("ignore", "Level value", module="pywt")  # Of short sides.
    logging.disable(logging.WARNING)  # dtcwt's, of odd sides.
    times: PeerTimes = {}
    for shape in SHAPES:
        grey = cutout(bench.data, *shape)
        for name, job_for in PEERS.items():
            (times[name, shape],) = cpu_each(job_for(grey))
    return times


def time_grey(bench: Bench, instructions: str, peers: PeerTimes) -> None:
    table = Table(
        f"Descriptors, {instructions}: times as fast as the peer",
        *("descriptor", "MP/s", "peer"),
        *(f"{width}×{height}" for width, height in SHAPES),
        f"grid of {GRID}",
    )
    greys = {shape: cutout(bench.data, *shape) for shape in SHAPES}
    for info in motifind.descriptors():
        if info.name == "fusion":
            continue
        cases = [(shape, motifind.Descriptor(info.name)) for shape in SHAPES]
        try:
            cases.append((USUAL, motifind.Descriptor(info.name, grid=GRID)))
            no_grid = []
        except motifind.ArgumentError:
            no_grid = [""]
        times = cpu_each(*(partial(motifind.describe, greys[shape], one) for shape, one in cases))
        peer = peer_of(info.name)
        ratios = (peers[peer, shape] / time for (shape, _), time in zip(cases, times, strict=True))
        rate = greys[USUAL].size / times[SHAPES.index(USUAL)] / 1e6
        table.row(f"`{info.name}`", three_digits(rate), peer, *map(three_digits, ratios), *no_grid)


def time_fusion(bench: Bench, instructions: str) -> None:
    table = Floors(f"`fusion` of RGB pixels, {instructions}")
    for width, height in SHAPES:
        rgb = cutout(bench.data, width, height, "RGB")
        file = io.BytesIO()
        Image.fromarray(rgb).save(file, "JPEG", quality=90)
        decode = partial(motifind.read_picture, file.getvalue(), FUSION_SIDE)
        ours, floor = cpu_each(partial(motifind.describe, rgb), decode)
        table.add(f"{width}×{height}", ours, f"decoding its JPEG to {FUSION_SIDE} pixels", floor)


def time_all(bench: Bench, instructions: str, peers: PeerTimes) -> None:
    time_grey(bench, instructions, peers)
    time_fusion(bench, instructions)


def run(bench: Bench) -> None:
    peers = time_peers(bench)
    time_all(bench, "best instructions", peers)
    os.environ.update(bench.held_to_avx2)
    with multiprocessing.get_context("spawn").Pool(1) as held:
        held.apply(time_all, (bench, "held to AVX2", peers))
