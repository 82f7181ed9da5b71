"""`motifind duplicates`: which file of a group is kept."""

import os

import pytest
from copying import EDITS, LANCZOS, grainy, indexed_groups, lettered, logo, on_white, scene, shot_at
from PIL import Image, ImageEnhance, ImageFilter, ImageOps


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        ("shrunk", "has the most pixels"),
        ("enlarged", "is not enlarged"),
        ("cropped", "is not cropped"),
        ("grey", "is in colour"),
        ("watermarked", "has no watermark"),
        ("recompressed", "lost the least to compression"),
    ],
)
def test_the_keeper_is_not_the_older_or_the_larger_file(motifind, folder, edit, reason):
    scene(1).save(folder / "z.jpg", quality=92)
    original = Image.open(folder / "z.jpg")
    if edit == "recompressed":
        original.save(folder / "a.jpg", quality=40)
        original = Image.open(folder / "a.jpg").copy()
    EDITS.get(edit, Image.Image.copy)(original).save(folder / "a.jpg", quality=100)
    os.utime(folder / "a.jpg", (1e9, 1e9))
    assert indexed_groups(motifind, folder) == [["z.jpg", "a.jpg"]]
    assert motifind.json("duplicates")["reason"] == reason


def keeps_the_newer(motifind, folder, keeper, copy):
    os.utime(folder / copy, (1e9, 1e9))
    return indexed_groups(motifind, folder) == [[keeper, copy]]


@pytest.mark.parametrize("exif", [b"", shot_at("12:00:00")], ids=["bare", "dated"])
@pytest.mark.parametrize("sharpening", [0, 80])
def test_a_soft_original_is_no_enlargement_of_its_export(motifind, folder, exif, sharpening):
    soft = grainy(scene(1, (500, 333)), 2, 20).resize((1500, 1000), LANCZOS)
    grainy(soft, 1, 2).save(folder / "camera.jpg", quality=95, exif=exif)
    export = Image.open(folder / "camera.jpg").resize((750, 500), LANCZOS)
    export = export.filter(ImageFilter.UnsharpMask(1, sharpening, 0))
    export.save(folder / "web.jpg", quality=88, exif=exif)
    assert keeps_the_newer(motifind, folder, "camera.jpg", "web.jpg")


@pytest.mark.parametrize("size", [(900, 600), (3000, 2000)])
def test_an_enlargement_loses_though_it_has_the_capture_time(motifind, folder, size):
    exif = shot_at("12:00:00")
    photo = grainy(scene(1, (900, 600)).resize(size), 1, 6).convert("L")
    photo.save(folder / "camera.jpg", quality=92, exif=exif)
    large = Image.open(folder / "camera.jpg").resize((2 * size[0], 2 * size[1]))
    large.save(folder / "large.jpg", quality=92, exif=exif)
    assert keeps_the_newer(motifind, folder, "camera.jpg", "large.jpg")


@pytest.mark.parametrize(
    ("contrast", "factor", "qualities"),
    [(1.15, 1.35, (90, 90)), (0.6, 1.15, (70, 95)), (0.6, 0.85, (70, 95))],
    ids=["clipped", "compressed twice, brighter", "compressed twice, darker"],
)
def test_a_retoned_copy_loses_whatever_its_date(motifind, folder, contrast, factor, qualities):
    photo = grainy(ImageEnhance.Contrast(scene(1, (540, 360))).enhance(contrast), 1, 12)
    photo.save(folder / "z.jpg", quality=qualities[0])
    copy = ImageEnhance.Brightness(Image.open(folder / "z.jpg")).enhance(factor)
    copy.save(folder / "a.jpg", quality=qualities[1])
    assert keeps_the_newer(motifind, folder, "z.jpg", "a.jpg")


@pytest.mark.parametrize("suffix", ["png", "jpg"])
def test_transparency_is_kept(motifind, folder, suffix):
    on_white(logo()).save(folder / f"a.{suffix}", quality=95)
    logo().save(folder / "logo.png")
    assert keeps_the_newer(motifind, folder, "logo.png", f"a.{suffix}")
    group = motifind.json("duplicates")
    assert group["kind"] == "edited"
    assert "transparency" in group["reason"]
    assert "flattened" in group["files"][1]["edits"]


@pytest.mark.parametrize("method", ["NEAREST", "BILINEAR", "LANCZOS"])
def test_a_roughly_compressed_enlargement_loses(motifind, folder, method):
    grainy(scene(1), 1, 15).save(folder / "z.jpg", quality=92)
    large = Image.open(folder / "z.jpg").resize((720, 480), Image.Resampling[method])
    large.save(folder / "a.jpg", quality=60)
    assert keeps_the_newer(motifind, folder, "z.jpg", "a.jpg")


@pytest.mark.parametrize(("widths", "colour"), [(12, "white"), ((0, 30), "black")])
def test_a_border_loses(motifind, folder, widths, colour):
    scene(1).save(folder / "z.jpg", quality=92)
    ImageOps.expand(Image.open(folder / "z.jpg"), widths, colour).save(folder / "a.jpg", quality=92)
    assert keeps_the_newer(motifind, folder, "z.jpg", "a.jpg")
    group = motifind.json("duplicates")
    assert "no border" in group["reason"]
    assert "bordered" in group["files"][1]["edits"]


def test_a_caption_or_a_plain_sky_is_no_border(motifind, folder):
    card = lettered(ImageOps.expand(scene(1), 24, "white"), "Oslo, 1962", (150, 268), "black")
    card.save(folder / "card.png")
    scene(1).save(folder / "card-cut.png")
    view = scene(2)
    view.paste("skyblue", (0, 0, 360, 70))
    view.save(folder / "view.png")
    view.crop((0, 40, 360, 240)).save(folder / "view-cut.png")
    assert [keeper for keeper, _ in indexed_groups(motifind, folder)] == ["card.png", "view.png"]
