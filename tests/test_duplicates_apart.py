"""`motifind duplicates`: the pictures that it never groups."""

import shutil

import numpy as np
import pytest
from copying import (
    LANCZOS,
    SIZE,
    grainy,
    groups,
    indexed_groups,
    lettered,
    logo,
    on_white,
    scene,
    screenshot,
    shot_at,
)
from picture_files import dng_bytes
from PIL import Image, ImageDraw, ImageFilter


@pytest.mark.parametrize("suffix", ["png", "jpg"])
def test_more_words_on_a_dark_screen_or_a_slide_are_no_watermark(motifind, folder, suffix):
    chat = Image.new("RGB", (720, 1280), (18, 18, 18))
    chat.paste(scene(1, (720, 720)), (0, 100))
    chat = lettered(chat, "9:41  Photos", (20, 30), "white", 26)
    chat = lettered(chat, "anna: look at this", (20, 850), "white", 24)
    slide = lettered(scene(2, (900, 600)), "Results", (90, 180), "white", 40)
    pictures = {
        "chat": chat,
        "reply": lettered(chat, "bob: the door code is 4471", (20, 890), "silver", 24),
        "slide": slide,
        "next": lettered(slide, "Revenue is up on last year", (90, 240), "white", 40),
    }
    for name, picture in pictures.items():
        picture.save(folder / f"{name}.{suffix}", quality=90)
    assert indexed_groups(motifind, folder) == []


def test_lossless_frames_planes_and_faint_notes_are_not_copies(motifind, folder):
    random = np.random.default_rng(1)
    cells = np.asarray(scene(1).convert("L").filter(ImageFilter.GaussianBlur(2)), float)
    for number, light in enumerate((60, 60, 50)):
        frame = random.poisson(cells * light).astype(np.uint16)
        Image.fromarray(frame).save(folder / f"frame{number}.tif")
    for blur in (3, 4, 5):
        plane = scene(2).convert("L").filter(ImageFilter.GaussianBlur(blur))
        plane.save(folder / f"plane{blur}.png")
    for number, note in enumerate(("call Anna", "buy some milk")):
        lettered(screenshot(), note, (700, 300), (249, 249, 249)).save(folder / f"note{number}.png")
    assert indexed_groups(motifind, folder) == []


@pytest.mark.parametrize("suffix", ["png", "jpg"])
def test_drawings_in_other_colours_are_not_copies(motifind, folder, suffix):
    for name in ("steelblue", "midnightblue", "gray"):
        chart = Image.new("RGB", (800, 600), "white")
        draw = ImageDraw.Draw(chart)
        draw.rectangle((60, 40, 760, 540), outline="black")
        for bar in range(10):
            draw.rectangle((80 + 65 * bar, 200 + bar * 77 % 250, 120 + 65 * bar, 539), name)
            draw.text((80 + 65 * bar, 550), str(10 * bar), "black")
        chart.save(folder / f"{name}.{suffix}", quality=90)
    assert indexed_groups(motifind, folder) == []


@pytest.mark.parametrize("suffix", ["png", "webp", "tif"])
def test_white_lettering_on_transparency_is_not_overlooked(motifind, folder, suffix):
    for name in ("Ltd", "GmbH"):
        logo(f"Acme {name}").save(folder / f"{name}.{suffix}", lossless=True)
    shutil.copy(folder / f"Ltd.{suffix}", folder / f"Ltd2.{suffix}")
    assert indexed_groups(motifind, folder) == [[f"Ltd.{suffix}", f"Ltd2.{suffix}"]]


@pytest.mark.parametrize("suffix", ["png", "jpg"])
@pytest.mark.parametrize("photo", [False, True])
def test_screenshots_that_differ_in_one_thing_are_not_copies(motifind, folder, suffix, photo):
    for number, words in enumerate(["total 1385", "total 1885", "total paid", "total 1385 again"]):
        screenshot(words, photo=photo).save(folder / f"{number}.{suffix}")
    screenshot(lamp="red", photo=photo).save(folder / f"red.{suffix}")
    screenshot(photo=photo).resize((750, 480), LANCZOS).save(folder / "small.jpg", quality=85)
    assert indexed_groups(motifind, folder) == [[f"0.{suffix}", "small.jpg"]]


def test_blank_pages_and_skies_are_not_copies(motifind, folder):
    y, x = np.mgrid[0:1:240j, 0:1:360j]
    sky = np.dstack([80 + 90 * y, 130 + 70 * y, 220 + 15 * x]).astype(np.uint8)
    for number in range(3):
        grainy(Image.new("RGB", SIZE, "ivory"), number, 2).save(folder / f"page{number}.jpg")
        grainy(Image.fromarray(sky), number, 2).save(folder / f"sky{number}.jpg", quality=90)
        Image.new("L", (300, 400), 255 - number).save(folder / f"white{number}.png")
    assert indexed_groups(motifind, folder) == []


def test_shots_of_one_scene_are_not_copies(motifind, folder):
    for shot in range(2):
        scene(1).crop((5 * shot, 0, 350 + 5 * shot, 240)).save(folder / f"pan{shot}.jpg")
        scene(2).rotate(shot).crop((20, 20, 340, 220)).save(folder / f"tilt{shot}.jpg")
        grainy(scene(3), shot, 8).save(folder / f"grain{shot}.png")
        scene(4).save(
            folder / f"still{shot}.jpg", quality=90 + shot, exif=shot_at("12:00:00", f"{shot}5")
        )
        walker, visitor = scene(5), scene(6)
        walker.paste("black", (150 + 12 * shot, 100, 170 + 12 * shot, 150))
        walker.save(folder / f"walker{shot}.jpg", quality=90)
        visitor.paste("white", (150, 100, 150 + 30 * shot, 150))
        visitor.save(folder / f"visitor{shot}.jpg", quality=90)
    assert indexed_groups(motifind, folder) == []


def test_a_chain_of_crops_does_not_join_its_ends(motifind, folder):
    image = scene(1, (720, 480))
    for step in range(4):
        width, height = round(720 * 0.75**step), round(480 * 0.75**step)
        image.crop((0, 0, width, height)).save(folder / f"{step}.png")
    assert indexed_groups(motifind, folder) == [["0.png", "1.png"], ["2.png", "3.png"]]


@pytest.mark.parametrize("suffix", ["tif", "mpo"])
def test_files_of_several_pages_are_copies_only_if_identical(motifind, folder, suffix):
    for name, second in ((f"a.{suffix}", 2), (f"b.{suffix}", 3)):
        scene(1).save(folder / name, save_all=True, append_images=[scene(second)])
    scene(1).save(folder / "first-page.png")
    shutil.copy(folder / f"a.{suffix}", folder / f"c.{suffix}")
    assert indexed_groups(motifind, folder) == [[f"a.{suffix}", f"c.{suffix}"]]


def test_a_raw_file_is_no_copy_of_its_jpeg(motifind, folder):
    photo = scene(1, (720, 480))
    photo.save(folder / "shot.jpg", quality=90)
    (folder / "shot.dng").write_bytes(dng_bytes(photo, 1, photo))
    assert motifind.index(folder)["added"] == 2
    assert groups(motifind) == []


@pytest.mark.parametrize("name", ["vistex864", "ukbench400"])
def test_shared_textures_and_other_views_are_not_copies(motifind, data, name):
    assert indexed_groups(motifind, data / name) == []


def test_a_transparent_picture_is_no_copy_of_a_larger_opaque_one(motifind, folder):
    logo().resize((240, 200), LANCZOS).save(folder / "logo.png")
    on_white(logo()).save(folder / "opaque.png")
    assert indexed_groups(motifind, folder) == []


@pytest.mark.parametrize("quality", [75, 92])
def test_jpeg_frames_that_differ_only_in_a_faint_grain_are_not_copies(motifind, folder, quality):
    for frame in range(2):
        grainy(scene(1), frame, 1.5).save(folder / f"{frame}.jpg", quality=quality)
    scene(2).save(folder / "first.jpg", quality=quality)
    Image.open(folder / "first.jpg").save(folder / "saved again.jpg", quality=quality)
    assert indexed_groups(motifind, folder) == [["first.jpg", "saved again.jpg"]]


@pytest.mark.parametrize("ink", ["black", "white"])
def test_a_line_near_the_edge_is_no_watermark(motifind, folder, ink):
    picture = scene(1)
    picture.save(folder / "plain.jpg", quality=90)
    ImageDraw.Draw(picture).line([(12, 225), (70, 218), (130, 222)], ink, 2)
    picture.save(folder / "scratched.jpg", quality=90)
    assert indexed_groups(motifind, folder) == []
