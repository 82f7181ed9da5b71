"""`motifind duplicates`: telling a source from what was converted, filtered or blown up from it."""

import io

import numpy as np
import pytest
from copying import LANCZOS, grainy, keeper_and_reason, scene, screenshot, shot_at
from PIL import Image, ImageFilter

PALETTE = "is not reduced to a palette"


def photo(size=(540, 360)):
    """Its grain comes and goes, as texture does."""
    plain = scene(1, (size[0] // 3, size[1] // 3)).resize(size, LANCZOS)
    textured = Image.linear_gradient("L").resize(size).point(lambda level: 255 * (level > 150))
    rough = Image.blend(plain, grainy(grainy(plain, 1, 14), 2, 30).filter(ImageFilter.SMOOTH), 0.8)
    return Image.composite(rough, plain, textured)


def saved(image, path, **options):
    image.save(path, **options)
    return Image.open(path).convert("RGB")


@pytest.mark.parametrize(
    ("source", "copy"), [("jpg", "png"), ("png", "bmp"), ("jpg", "tif"), ("webp", "png")]
)
def test_a_dithered_copy_loses(motifind, folder, source, copy):
    saved(photo(), folder / f"z.{source}", quality=90).convert("P").save(folder / f"a.{copy}")
    assert keeper_and_reason(motifind, folder) == (f"z.{source}", PALETTE)


@pytest.mark.parametrize(
    ("source", "copy"),
    [("png", "jpg"), ("gif", "jpg"), ("png", "webp"), ("bmp", "webp"), ("gif", "avif")],
)
@pytest.mark.parametrize("kind", ["dithered", "drawn", "grey"])
def test_a_paletted_source_is_kept(motifind, folder, kind, source, copy):
    picture = {
        "dithered": lambda: photo().convert("P"),
        "drawn": lambda: screenshot().quantize(64),
        "grey": lambda: photo().convert("L").convert("P"),
    }[kind]()
    saved(picture, folder / f"z.{source}").save(folder / f"a.{copy}", quality=75)
    assert keeper_and_reason(motifind, folder)[0] == f"z.{source}"


@pytest.mark.parametrize("lossy", ["webp", "avif"])
@pytest.mark.parametrize("dither", [Image.Dither.NONE, Image.Dither.FLOYDSTEINBERG], ids=str)
@pytest.mark.parametrize("source", ["paletted", "lossy"])
def test_an_adaptive_palette_is_told_from_compression(motifind, folder, source, dither, lossy):
    def paletted(image):
        return image.quantize(palette=image.quantize(), dither=dither)

    if source == "paletted":
        saved(paletted(photo()), folder / "z.png").save(folder / f"a.{lossy}", quality=85)
    else:
        paletted(saved(photo(), folder / f"z.{lossy}", quality=85)).save(folder / "a.png")
    assert keeper_and_reason(motifind, folder)[0].startswith("z.")


def test_a_screenshot_beats_its_paletted_copy_and_that_a_smeared_one(motifind, folder):
    screenshot().save(folder / "z.png")
    few = saved(screenshot().quantize(32), folder / "m.png")
    assert keeper_and_reason(motifind, folder) == ("z.png", PALETTE)
    (folder / "z.png").unlink()
    few.save(file := io.BytesIO(), "JPEG", quality=60)
    Image.open(file).save(folder / "a.png")
    assert keeper_and_reason(motifind, folder)[0] == "m.png"


@pytest.mark.parametrize(
    ("source", "options"), [("webp", {"lossless": True}), ("webp", {"quality": 80}), ("jp2", {})]
)
def test_a_fine_jpeg_export_loses(motifind, folder, source, options):
    saved(photo(), folder / f"z.{source}", **options).save(folder / "a.jpg", quality=96)
    assert keeper_and_reason(motifind, folder) == (f"z.{source}", "lost the least to compression")


@pytest.mark.parametrize("options", [{"lossless": True}, {"quality": 95}], ids=str)
def test_a_webp_copy_of_a_jpeg_loses(motifind, folder, options):
    # As another decoder would give it.
    decoded = grainy(saved(photo(), folder / "z.jpg", quality=85), 3, 0.4)
    decoded.save(folder / "a.webp", **options)
    assert keeper_and_reason(motifind, folder)[0] == "z.jpg"


@pytest.mark.parametrize("orientation", [1, 3, 6, 8])
def test_a_mild_stretch_loses_however_it_is_turned(motifind, folder, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    source = saved(photo((541, 363)), folder / "z.jpg", quality=93, exif=exif)
    source.resize((597, 363), LANCZOS).save(folder / "a.jpg", quality=70, exif=exif)
    assert keeper_and_reason(motifind, folder) == ("z.jpg", "is not enlarged")


def test_a_reduction_that_was_blown_up_loses(motifind, folder):
    small = saved(photo(), folder / "z.jpg", quality=95).resize((270, 180), LANCZOS)
    small.save(file := io.BytesIO(), "JPEG", quality=75)
    Image.open(file).resize((690, 460)).save(folder / "a.jpg", quality=90)
    assert keeper_and_reason(motifind, folder) == ("z.jpg", "is not enlarged")


@pytest.mark.parametrize("falsehood", ["grain", "jaggies"])
def test_false_detail_does_not_beat_a_soft_original(motifind, folder, falsehood):
    levels = np.asarray(scene(1, (720, 480))) // 64 * 80
    soft = Image.fromarray(levels).filter(ImageFilter.GaussianBlur(1.3))
    source = saved(soft, folder / "z.jpg", quality=92)
    if falsehood == "grain":
        small = grainy(source.resize((540, 360), LANCZOS), 1, 4)
    else:
        small = source.resize((540, 360), Image.Resampling.NEAREST)
    small.save(folder / "a.jpg", quality=92)
    assert keeper_and_reason(motifind, folder) == ("z.jpg", "has the most pixels")


def test_the_most_pixels_are_not_claimed_beside_an_enlargement(motifind, folder):
    source = saved(photo(), folder / "z.jpg", quality=92)
    source.resize((270, 180), LANCZOS).save(folder / "a.jpg", quality=92)
    source.resize((810, 540), LANCZOS).save(folder / "b.jpg", quality=92)
    keeper, reason = keeper_and_reason(motifind, folder)
    assert (keeper, set(reason.split(" and "))) == ("z.jpg", {"is not shrunk", "is not enlarged"})


@pytest.mark.parametrize(
    ("edit", "exif", "reason"),
    [
        (ImageFilter.UnsharpMask(2, 80, 0), b"", "is not sharpened"),
        (ImageFilter.SHARPEN, shot_at("12:00:00"), "is not sharpened"),
        (ImageFilter.GaussianBlur(1), b"", "is sharper"),
    ],
    ids=["unsharp mask", "sharpened and stripped", "blurred"],
)
def test_a_filtered_copy_loses(motifind, folder, edit, exif, reason):
    source = saved(photo(), folder / "z.jpg", quality=93, exif=exif)
    source.filter(edit).save(folder / "a.jpg", quality=90)
    assert keeper_and_reason(motifind, folder) == ("z.jpg", reason)
