"""How well `motifind index --regions` finds patches, and what it costs."""

import json
import random
import subprocess
from functools import partial
from pathlib import Path
from typing import Any

from measure import Bench, Floors, Table, best_of
from picture_sets import bare_decode, camera_photos, fresh_index, index_of
from PIL import Image

Box = tuple[int, int, int, int]
REGIONS_LONG_SIDE = 768
TEXTURES = 54
TILE = 128


def overlap(a: Box, b: Box) -> float:
    """Intersection over union."""
    width = min(a[0] + a[2], b[0] + b[2]) - max(a[0], b[0])
    height = min(a[1] + a[3], b[1] + b[3]) - max(a[1], b[1])
    common = max(width, 0) * max(height, 0)
    return common / (a[2] * a[3] + b[2] * b[3] - common)


def search(bench: Bench, queries: list[Path], count: int) -> list[list[dict[str, Any]]]:
    options = ("--db", str(index_of(bench)), "-n", str(count), "--json")
    output = subprocess.check_output([bench.program, "search", *queries, *options])
    return [json.loads(line)["results"] for line in output.splitlines()]


def crops(bench: Bench) -> None:
    sources = sorted((bench.data / "corel1k").resolve().glob("*.jpg"))
    fresh_index(bench, sources[0].parent, "--regions")
    size = sum(file.stat().st_size for file in index_of(bench).glob("*.[rs][ou][wm]s"))
    print(f"\nA picture takes {size / len(sources):,.0f} bytes in the index's columns.")
    table = Table(
        "Crops of Corel-1000", "share of a side", "source first", "and its box overlaps by half"
    )
    scratch = bench.empty("scratch")
    chance = random.Random(1)
    for share in (0.4, 0.3, 0.5, 0.7):
        boxes: list[Box] = []
        queries = [scratch / f"{source.stem}.ppm" for source in sources]
        for source, query in zip(sources, queries, strict=True):
            picture = Image.open(source)
            width, height = (round(side * share) for side in picture.size)
            x = chance.randint(0, picture.width - width)
            y = chance.randint(0, picture.height - height)
            picture.crop((x, y, x + width, y + height)).save(query)
            boxes.append((x, y, width, height))
        found = placed = 0
        for source, box, (best,) in zip(sources, boxes, search(bench, queries, 1), strict=True):
            if best["path"] == str(source):
                found += 1
                placed += (
                    overlap(box, best.get("box", (0, 0, best["width"], best["height"]))) >= 0.5
                )
        table.row(f"{share:.0%}", f"{found / len(sources):.1%}", f"{placed / len(sources):.1%}")


def mosaics(bench: Bench) -> None:
    """Each texture lies in 8 of 108 mosaics. Its last tile, which lies in none, is the query."""

    def tile(texture: int, number: int) -> Path:
        return bench.data / f"vistex864/c{texture + 1:03}_{number + 1:03}.png"

    folder = bench.empty("scratch")
    chance = random.Random(2)
    places: dict[tuple[str, int], Box] = {}
    for pair in range(4):
        # Two shuffles end to end make whole mosaics; one is drawn again until none repeats.
        while True:
            order = chance.sample(range(TEXTURES), TEXTURES) + chance.sample(
                range(TEXTURES), TEXTURES
            )
            if len(set(order[52:56])) == 4:
                break
        for first in range(0, len(order), 4):
            name = f"{pair}-{first}.png"
            mosaic = Image.new("RGB", (2 * TILE, 2 * TILE))
            for place, texture in enumerate(order[first : first + 4]):
                corner = (place % 2 * TILE, place // 2 * TILE)
                mosaic.paste(Image.open(tile(texture, chance.randrange(15))), corner)
                places[name, texture] = (*corner, TILE, TILE)
            mosaic.save(folder / name)
    table = Table("Mosaics", "index", "the first holds the texture", "share of the first 8")
    for options in ((), ("--regions",)):
        fresh_index(bench, folder, *options)
        rankings = search(bench, [tile(texture, 15) for texture in range(TEXTURES)], 8)
        hits = [
            [(Path(result["path"]).name, texture) in places for result in ranking]
            for texture, ranking in enumerate(rankings)
        ]
        table.row(
            f"{'with' if options else 'without'} regions",
            f"{sum(hit[0] for hit in hits) / TEXTURES:.1%}",
            f"{sum(map(sum, hits)) / (8 * TEXTURES):.1%}",
        )


def cost(bench: Bench) -> None:
    table = Floors("`index --regions`, one thread")
    sets = {"camera photos": camera_photos(bench), "Corel-1000": bench.data / "corel1k"}
    for work, folder in sets.items():
        ours, least = best_of(
            partial(fresh_index, bench, folder, "--regions", "--threads", 1),
            partial(bare_decode, bench, folder, REGIONS_LONG_SIDE),
            runs=1,
        )
        table.add(work, ours.cpu, "reading and decoding", least.cpu)


def run(bench: Bench) -> None:
    crops(bench)
    mosaics(bench)
    cost(bench)
