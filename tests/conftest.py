"""Fixtures for the tests that run the program."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from harness import PROJECT, Motifind, make_picture
from picture_files import decode_all
from PIL import Image


@pytest.fixture(scope="session")
def program():
    return Path(os.environ.get("MOTIFIND_PROGRAM", PROJECT / "build/dev/motifind"))


@pytest.fixture
def motifind(program, tmp_path):
    """The program, with an index of its own as its default."""
    return Motifind(program, tmp_path / "index")


@pytest.fixture(scope="session")
def data():
    if not os.environ.get("MOTIFIND_DATA"):
        pytest.skip("MOTIFIND_DATA is not set")
    return Path(os.environ["MOTIFIND_DATA"]).resolve()


@pytest.fixture
def photos(tmp_path):
    """A folder of six different pictures, 0.jpg to 5.jpg."""
    for number in range(6):
        make_picture(tmp_path / "photos" / f"{number}.jpg", number)
    return tmp_path / "photos"


@pytest.fixture
def faulty_decoder(program):
    """The environment in which JPEGs with certain endings misbehave; see support/."""
    return {"LD_PRELOAD": str(program.parent / "libfaulty_decoder.so")}


@pytest.fixture
def mount():
    """Mounts a small drive on a folder, where this account may, and returns how to unplug it."""
    mounted = set()

    def unmount(folder):
        mounted.remove(folder)
        subprocess.run(["umount", folder], check=True)

    def mount(folder, *source):
        folder.mkdir(parents=True, exist_ok=True)
        if subprocess.run(["mount", *source, folder], capture_output=True).returncode != 0:
            pytest.skip("this account cannot mount")
        mounted.add(folder)
        return lambda: unmount(folder)

    yield mount
    for folder in sorted(mounted, reverse=True):
        unmount(folder)


@pytest.fixture(scope="session")
def dump_pictures(program):
    """The helper that prints decoded pixels."""
    path = program.with_name("dump_pictures")
    if not path.exists():
        pytest.skip("dump_pictures is built only with the tests")
    return path


@pytest.fixture
def folder(tmp_path):
    """An empty one, for pictures."""
    (tmp_path / "pictures").mkdir()
    return tmp_path / "pictures"


@pytest.fixture
def decode(dump_pictures, tmp_path):
    """Takes a path, or a file's bytes."""

    def decode_one(source, long_side=0):
        if isinstance(source, bytes):
            (tmp_path / "file").write_bytes(source)
            source = tmp_path / "file"
        return next(decode_all(dump_pictures, [source], long_side))

    return decode_one


@pytest.fixture(scope="module")
def photo():
    """A smooth picture of 203 x 150 pixels."""
    random = np.random.default_rng(0)
    colours = random.integers(0, 70, (6, 8, 3)) + random.integers(0, 186, (6, 8, 1))
    return Image.fromarray(colours.astype(np.uint8)).resize((203, 150), Image.Resampling.BICUBIC)
