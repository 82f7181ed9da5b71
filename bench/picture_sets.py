"""Folders of pictures made from the camera photos, and the commands that are timed on them."""

import json
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from measure import Bench, Cost, process

FUSION_LONG_SIDE = 192
HASHING = "reading and hashing"


def fresh_index(
    bench: Bench, folder: Path, *options: object, env: Mapping[str, str] | None = None
) -> Cost:
    shutil.rmtree(index_of(bench), ignore_errors=True)
    return process(*index_command(bench, folder, *options), env=env)


def index_of(bench: Bench) -> Path:
    return bench.work / "pictures-index"


def index_command(bench: Bench, folder: Path, *options: object) -> list[object]:
    return [bench.program, "index", folder, "--db", index_of(bench), *options]


def bare_decode(bench: Bench, folder: Path, long_side: int | str = FUSION_LONG_SIDE) -> Cost:
    """See bare_decode.cpp."""
    return process(bench.build / "bench_bare_decode", long_side, folder)


def require_indexed(bench: Bench, folder: Path) -> None:
    """A file that is refused would be quick for the wrong reason."""
    command = [*map(str, index_command(bench, folder, "--json"))]
    summary = json.loads(subprocess.check_output(command))
    if summary["unchanged"] != len(list(folder.iterdir())):
        sys.exit(f"not all of {folder} was indexed: {summary}")


def photos(bench: Bench) -> list[Path]:
    return sorted((bench.data / "photos").glob("*.jpg"))


def write_copies(source: Path, folder: Path, count: int) -> None:
    """A byte after its end makes each another file, which has to be decoded."""
    content = source.read_bytes()
    for copy in range(count):
        (folder / f"{copy}-{source.name}").write_bytes(content + bytes([copy]))


def camera_photos(bench: Bench) -> Path:
    def make(folder: Path) -> None:
        for photo in photos(bench):
            write_copies(photo, folder, 4)

    return bench.kept("camera-photos", make)
