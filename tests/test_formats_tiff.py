"""TIFF's pyramids, sparse tiles and CIELAB."""

import io
import subprocess

import numpy as np
import pytest
import tifffile
from picture_files import mean_error, tiff_bytes
from PIL import Image

SIDE = 24
TILE = (32, 32)


def pyramid(page, level=None, **tags):
    """Only the page has the tags, as when GDAL adds overviews."""
    file = io.BytesIO()
    with tifffile.TiffWriter(file) as tiff:
        tiff.write(page, tile=TILE, metadata=None, **tags)
        if level is not None:
            tiff.write(level, tile=TILE, metadata=None, subfiletype=1)
    return file.getvalue()


def assert_level_changes_nothing(decode, page, **tags):
    page = page[:150, :200]
    halved = (page[::2, ::2] / 2 + page[1::2, 1::2] / 2).astype(page.dtype)
    expected = decode(pyramid(page, **tags), SIDE).pixels
    assert mean_error(decode(pyramid(page, halved, **tags), SIDE), expected) < 1


def test_an_ample_level_is_read_in_place_of_the_page(decode):
    content = pyramid(np.zeros((200, 200), "u1"), np.full((100, 100), 9, "u1"))
    assert [decode(content, side).pixels.max() for side in (50, 51)] == [9, 0]


def test_a_level_has_the_pages_profile(decode, photo, tmp_path):
    photo.save(tmp_path / "plain.png")
    command = ["vips", "icc_transform", tmp_path / "plain.png", tmp_path / "wide.png", "p3"]
    subprocess.run([*command, "--input-profile=srgb"], check=True)
    wide = Image.open(tmp_path / "wide.png")
    assert_level_changes_nothing(decode, np.asarray(wide), iccprofile=wide.info["icc_profile"])


def test_a_level_has_the_pages_depth(decode, photo):
    page = np.asarray(photo.convert("L"), "u2") * 4
    assert_level_changes_nothing(decode, page, description='<Pixels SignificantBits="10"/>')


@pytest.mark.parametrize("kind", ["u2", "f4"])
def test_an_undeclared_range_follows_from_the_page(decode, photo, kind):
    page = np.asarray(photo.convert("L"), kind) * 8
    page[50, 50] = 6000
    assert_level_changes_nothing(decode, page)


def test_tiles_that_were_left_out_are_zeros(decode):
    file, tile = io.BytesIO(), np.full(TILE, 7, "u1")
    tifffile.imwrite(file, iter([tile, None, tile]), shape=(20, 80), dtype="u1", tile=TILE)
    assert mean_error(decode(file.getvalue()), [[7] * 32 + [0] * 32 + [7] * 16] * 20) == 0
    unwritten = {256: [16], 257: [16], 258: [8], 262: [1], 322: [16], 323: [16], 324: [0], 325: [0]}
    assert "no data" in decode(tiff_bytes(b"", unwritten)).error


@pytest.mark.parametrize("depth", ["8", "16"])
def test_transparent_cielab_lies_on_white(decode, photo, tmp_path, depth):
    clear = photo.copy()
    clear.putalpha(Image.linear_gradient("L").resize(photo.size).point(lambda v: 4 * v - 400))
    clear.save(tmp_path / "clear.png")
    options = ["-colorspace", "Lab", "-depth", depth]
    subprocess.run(["convert", tmp_path / "clear.png", *options, tmp_path / "lab.tif"], check=True)
    assert mean_error(decode(tmp_path / "lab.tif"), decode(tmp_path / "clear.png").pixels) < 2
