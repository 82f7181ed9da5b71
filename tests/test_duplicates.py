"""`motifind duplicates`: the edits that it sees through."""

from pathlib import Path

import numpy as np
import pytest
from copying import (
    EDITS,
    LANCZOS,
    SIZE,
    grainy,
    indexed_groups,
    lettered,
    logo,
    scene,
    screenshot,
    watermarked,
)
from PIL import Image, ImageChops, ImageEnhance, ImageOps


@pytest.mark.parametrize("options", [(), ("--descriptor", "lbp_8_1"), ("--size", 16)])
def test_each_edit_is_found_and_named_whatever_the_descriptor(motifind, folder, options):
    scene(1).save(folder / "original.jpg", quality=95)
    scene(2).save(folder / "unrelated.jpg", quality=95)
    original = Image.open(folder / "original.jpg")
    for name, edit in EDITS.items():
        edit(original).save(folder / f"{name}.jpg", quality=95)
    original.save(folder / "recompressed.jpg", quality=30)
    original.save(folder / "converted.png")
    motifind.index(folder, *options)

    group = motifind.json("duplicates")
    keeper, *copies = group["files"]
    assert (group["kind"], Path(keeper["path"]).name) == ("edited", "original.jpg")
    assert {Path(copy["path"]).stem: copy["edits"] for copy in copies} == {
        name: [name] for name in [*EDITS, "recompressed", "converted"]
    }


def test_edits_combine_and_a_crop_may_lie_anywhere(motifind, folder):
    random = np.random.default_rng(1)
    for number in range(8):
        scene(number).save(folder / f"{number}.png")
        x, y = int(random.integers(0, 109)), int(random.integers(0, 73))
        copy = scene(number).crop((x, y, x + 252, y + 168)).resize((189, 126), LANCZOS)
        copy = copy.transpose(Image.Transpose(number % 7))
        EDITS["grey" if number % 2 else "brightened"](copy).save(folder / f"{number}b.jpg")
    assert indexed_groups(motifind, folder) == [[f"{n}.png", f"{n}b.jpg"] for n in range(8)]


@pytest.mark.parametrize("ink", ["black", "white", "darkorange"])
def test_a_stamp_of_any_colour_on_a_busy_ground_is_the_watermark(motifind, folder, ink):
    for number in range(6):
        pebbles = grainy(Image.new("RGB", (120, 80), "gray"), number, 90).resize(SIZE, LANCZOS)
        busy = ImageChops.add(scene(number), pebbles, offset=-128)
        stamped = lettered(busy, "2024 05 01 12:00", (245, 218), ink, 13)
        stamped.save(folder / f"{number}a.jpg", quality=92)
        busy.save(folder / f"{number}b.jpg", quality=92)
    assert indexed_groups(motifind, folder) == [[f"{n}b.jpg", f"{n}a.jpg"] for n in range(6)]


def test_a_watermark_on_a_lossless_photo_is_found(motifind, folder):
    watermarked(scene(1)).save(folder / "pale.png")
    lettered(scene(1), "© example", (270, 215), "white").save(folder / "signed.png")
    scene(1).save(folder / "photo.png")
    assert indexed_groups(motifind, folder) == [["photo.png", "pale.png", "signed.png"]]


def test_automatic_contrast_is_found(motifind, folder):
    Image.blend(scene(0), Image.new("RGB", SIZE, "tan"), 0.2).save(folder / "dull.jpg")
    ImageOps.autocontrast(Image.open(folder / "dull.jpg"), 1).save(folder / "stretched.jpg")
    assert indexed_groups(motifind, folder) == [["dull.jpg", "stretched.jpg"]]


def test_grey_by_the_average_of_the_channels_is_found(motifind, folder):
    levels = np.asarray(ImageEnhance.Contrast(scene(8).convert("L")).enhance(1.6))
    stripes = np.sin(np.arange(SIZE[0]) / 6)[:, None] * [0, -6, 30]
    colours = (levels[..., None] + stripes).clip(0, 255).astype(np.uint8)
    Image.fromarray(colours).save(folder / "colour.png")
    Image.fromarray(colours.mean(2).astype(np.uint8)).save(folder / "grey.jpg", quality=95)
    assert indexed_groups(motifind, folder) == [["colour.png", "grey.jpg"]]


def test_odd_shapes_and_imported_vectors_do_no_harm(motifind, folder, tmp_path):
    for width, height in ((3, 3), (17, 900), (2000, 19), (20, 20)):
        for scale in (1, 2):
            image = scene(width).resize((width * scale, height * scale))
            image.save(folder / f"{width}-{scale}.png")
    found = indexed_groups(motifind, folder)
    assert all(len({name.partition("-")[0] for name in group}) == 1 for group in found)
    motifind.run("export", tmp_path / "vectors.npy")
    imported = motifind.at(tmp_path / "imported")
    imported.run("import", tmp_path / "vectors.npy")
    result = imported.run("duplicates", "--json")
    assert result.stdout == ""
    assert "imported vectors" in result.stderr


def test_an_alpha_channel_hides_no_copy(motifind, folder):
    shot = screenshot().convert("RGBA")
    shot.save(folder / "shot.png")
    shot.save(folder / "shot.tif")
    logo().save(folder / "logo.png")
    logo().resize((240, 200), LANCZOS).save(folder / "small.webp", quality=95)
    assert indexed_groups(motifind, folder) == [
        ["logo.png", "small.webp"],
        ["shot.png", "shot.tif"],
    ]
