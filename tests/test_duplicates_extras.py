"""`motifind duplicates`: the file that holds more besides the picture is kept."""

import random

import pytest
from copying import indexed_groups, keeper_and_reason, scene
from PIL import Image, PngImagePlugin

VIDEO = b"\0\0\0\x18ftypmp42" + random.Random(1).randbytes(5000)


def with_video(path):
    path.write_bytes(path.read_bytes() + VIDEO)


def keywords(*words):
    items = "".join(f"<rdf:li>{word}</rdf:li>" for word in words)
    return f"<x:xmpmeta><dc:subject><rdf:Bag>{items}</rdf:Bag></dc:subject></x:xmpmeta>".encode()


def location():
    exif = Image.Exif()
    exif[0x8825] = {1: "N", 2: (48.0, 0.0, 0.0)}
    return exif.tobytes()


def save(path, xmp=b"", **options):
    text = PngImagePlugin.PngInfo()
    if xmp:
        text.add_itxt("XML:com.adobe.xmp", xmp.decode())
    scene(1).save(path, xmp=xmp, pnginfo=text, **options)


def test_a_motion_photo_is_kept_over_its_tagged_still(motifind, folder):
    save(folder / "a.jpg", exif=location())
    save(folder / "z.jpg")
    with_video(folder / "z.jpg")
    assert keeper_and_reason(motifind, folder) == ("z.jpg", "has a video")


def test_a_motion_photo_is_no_copy_of_a_better_still(motifind, folder):
    save(folder / "a.jpg", quality=92)
    scene(1).resize((240, 160)).save(folder / "z.jpg", quality=92)
    assert indexed_groups(motifind, folder) == [["a.jpg", "z.jpg"]]
    with_video(folder / "z.jpg")
    assert indexed_groups(motifind, folder) == []


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp"])
@pytest.mark.parametrize(
    ("less", "more", "reason"),
    [
        ({}, {"exif": location()}, "has a location"),
        ({}, {"xmp": keywords("gran")}, "has keywords or a caption"),
        (
            {"xmp": keywords("gran") + b" " * 2000},
            {"xmp": keywords("gran", "Oslo")},
            "has more metadata",
        ),
    ],
    ids=["location", "keywords", "more keywords and less padding"],
)
def test_the_tagged_file_is_kept(motifind, folder, suffix, less, more, reason):
    save(folder / f"a.{suffix}", **less)
    save(folder / f"z.{suffix}", **more)
    assert keeper_and_reason(motifind, folder) == (f"z.{suffix}", reason)


def test_tags_do_not_make_up_for_pixels(motifind, folder):
    save(folder / "z.jpg", quality=92)
    Image.open(folder / "z.jpg").save(folder / "a.webp", exif=location(), xmp=keywords("gran"))
    assert keeper_and_reason(motifind, folder)[0] == "z.jpg"
